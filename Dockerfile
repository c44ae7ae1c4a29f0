# A wrapper around the tested tarball: ./run package && docker build -t gramps-mcp .
FROM debian:12-slim

# Poppler's programs read PDFs, and its data is for those in Chinese, Japanese, Korean or Cyrillic.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates poppler-utils poppler-data \
 && rm -rf /var/lib/apt/lists/* \
 && install --directory --owner=65532 --group=65532 --mode=700 /data
ADD dist/gramps-mcp-*.tar.gz /opt/

# On this address the server refuses to start without sign-in or keys.
ENV MCP_HOST=0.0.0.0 GRAMPS_MCP_DATA_DIR=/data PATH=/opt/gramps-mcp/bin:$PATH
USER 65532:65532
EXPOSE 8000
ENTRYPOINT ["/opt/gramps-mcp/bin/gramps-mcp"]
