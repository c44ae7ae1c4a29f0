# `docker build -t gramps-mcp .`, or `podman build --format docker -t gramps-mcp .`
# With `--platform linux/arm64` on x86-64, the compiler runs natively and builds for arm64.
FROM --platform=$BUILDPLATFORM debian:12-slim AS build

RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates python3-pip
WORKDIR /source
COPY . .
ARG TARGETARCH
# The toolchain and the compiler's results are kept for the next build, and enter no layer.
RUN --mount=type=cache,id=gramps-mcp,target=/root/.cache,sharing=locked \
    SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt ./run pack "$TARGETARCH" /opt/gramps-mcp --folder \
 && rm -rf build

FROM debian:12-slim

# Poppler's programs read PDFs, and its data is for those in Chinese, Japanese, Korean or Cyrillic.
# It draws a PDF that embeds no fonts with those of URW. ImageMagick reads pictures, and Tesseract the
# print in them, with these models. The server sets the limits for ImageMagick, since Debian's refuse
# large scans.
ARG OCR_MODELS="eng deu frk fra"
RUN apt-get update \
 && apt-get install --yes --no-install-recommends \
    ca-certificates poppler-utils poppler-data fonts-urw-base35 imagemagick \
    tesseract-ocr $(printf 'tesseract-ocr-%s ' $OCR_MODELS) \
 && rm -rf /var/lib/apt/lists/* \
 && sed --in-place '/<policy domain="resource"/d' /etc/ImageMagick-6/policy.xml \
 && install --directory --owner=65532 --group=65532 --mode=700 /data
COPY --from=build /opt/gramps-mcp /opt/gramps-mcp

LABEL org.opencontainers.image.title="gramps-mcp" \
      org.opencontainers.image.description="An MCP server through which AI assistants read and safely change Gramps Web family trees" \
      org.opencontainers.image.version="0.1.0"

# On this address the server refuses to start without sign-in or keys.
ENV MCP_HOST=0.0.0.0 GRAMPS_MCP_DATA_DIR=/data PATH=/opt/gramps-mcp/bin:$PATH
# Where `init` writes the settings, and how its lines start the server.
ENV XDG_CONFIG_HOME=/data \
    MCP_LAUNCH_COMMAND="docker run -i --rm --no-healthcheck -v gramps-mcp:/data gramps-mcp"
USER 65532:65532
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=10s --start-period=15s CMD ["gramps-mcp", "health"]
ENTRYPOINT ["/opt/gramps-mcp/bin/gramps-mcp"]
