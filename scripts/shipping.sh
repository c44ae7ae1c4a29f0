# `./run package` and `./run install`, and the slow checks of what is shipped.
# shellcheck shell=bash disable=SC2154 # common.sh and platform.sh set the variables.

# pack ARCHITECTURE OUTPUT [--folder]
pack() {
  local directory=build
  case $architecture:$1 in
    amd64:amd64 | amd64:x86_64 | arm64:arm64 | arm64:aarch64) build ;;
    amd64:arm64 | amd64:aarch64) directory=build/arm64; compile arm64 "$directory" gramps-mcp ;;
    *) die "a package for $1 cannot be built on $architecture. x86-64 builds amd64 and arm64, and arm64 its own." ;;
  esac
  PYTHONDONTWRITEBYTECODE=1 python -m scripts.package "$directory" "${@:2}"
}

# package [ARCHITECTURE]
package() { pack "${1:-$architecture}" dist; }

install_package() {
  local prefix=${PREFIX:-$HOME/.local}
  [[ $prefix == /* ]] || prefix=$called_from/$prefix
  local home=$prefix/lib/gramps-mcp command=$prefix/bin/gramps-mcp
  if [[ -e $command && $(readlink "$command") != "$home/bin/gramps-mcp" ]]; then
    die "$command is another installation, or another program of that name. Remove it, or set PREFIX."
  fi
  rm -rf "$home.new"
  pack "$architecture" "$home.new" --folder
  rm -rf "$home"
  mv "$home.new" "$home"
  mkdir -p "$prefix/bin"
  ln -sfn "$home/bin/gramps-mcp" "$command"
  [[ :$users_path: != *:$prefix/bin:* ]] || command=gramps-mcp
  say "Installed in $home. Next: $(printf %q "$command") init"
}

require_program() { command -v "$1" >/dev/null || die "this needs $1. Install the package \"$2\"."; }

soak_image() {
  require_program podman podman
  install_node_packages
  install_kubernetes
  say "Building the image"
  # shellcheck disable=SC2086 # They are options.
  podman build --format docker --tag gramps-mcp:soak ${PODMAN_BUILD_OPTIONS:-} .
  node --test --test-concurrency=1 --test-reporter=spec tests/soak/image/*.js
}

soak_arm64() {
  [[ $architecture == arm64 || -e /proc/sys/fs/binfmt_misc/qemu-aarch64 ]] ||
    die "this needs a kernel that starts arm64 programs with qemu. Install \"qemu-user-static\"."
  install_node_packages
  (compile arm64 build/arm64 gramps-mcp unit-tests)
  export QEMU_LD_PREFIX=$root/.arm64/tools/aarch64-conda-linux-gnu/sysroot
  test_unit build/arm64
  test_e2e build/arm64 tests/e2e/{writing/main_job,deployment/package,records/records_similarity}.test.js
}
