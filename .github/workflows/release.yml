# Builds what a release consists of, and keeps it with the run. It publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    env:
      CHROMIUM: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v7
      - name: Compare the tag with the version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(jq --raw-output .version server.json)"
      - run: .ci/run

  build:
    needs: check
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        architecture: [amd64, arm64]
    env:
      ARCHITECTURE: ${{ matrix.architecture }}
    steps:
      - uses: actions/checkout@v7
      - name: Build the tarball and the wheel
        run: ./run package "$ARCHITECTURE"
      - name: Name this repository's owner in server.json
        run: sed "s/OWNER/${GITHUB_REPOSITORY_OWNER,,}/" server.json >dist/server.json
      - name: Install qemu, with which the arm64 image installs its packages
        if: matrix.architecture == 'arm64'
        run: sudo apt-get update && sudo apt-get install --yes qemu-user-static
      - name: Build the image
        run: |
          image=$(jq --raw-output '.packages[0].identifier' dist/server.json)
          docker build --platform "linux/$ARCHITECTURE" --tag "$image" --tag gramps-mcp \
            --label "io.modelcontextprotocol.server.name=$(jq --raw-output .name dist/server.json)" \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" \
            --label "org.opencontainers.image.revision=$GITHUB_SHA" .
          docker run --rm --platform "linux/$ARCHITECTURE" gramps-mcp --version
          docker save "$image" gramps-mcp | gzip >"dist/image-$ARCHITECTURE.tar.gz"
      - name: Write the checksums
        working-directory: dist
        run: sha256sum -- *.tar.gz *.whl >"SHA256SUMS-$ARCHITECTURE"
      - uses: actions/upload-artifact@v7
        with:
          name: gramps-mcp-${{ matrix.architecture }}
          path: dist/
          if-no-files-found: error
