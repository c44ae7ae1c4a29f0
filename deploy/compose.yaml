# Adds gramps-mcp to a Gramps Web stack whose Compose file includes this one. See docs/installing.md.
services:
  gramps-mcp:
    build: ..
    image: gramps-mcp
    pull_policy: never # It is published nowhere, so a registry could only have a stranger's.
    restart: unless-stopped
    # The trees' accounts, and sign-in or GRAMPS_MCP_AUTH=keys. With neither it refuses to start.
    env_file: ../.env
    environment:
      GRAMPS_BACKEND_URL: ${GRAMPS_MCP_BACKEND:-http://grampsweb:5000}
      GRAMPS_MCP_DATA_DIR: /data
      MCP_HOST: 0.0.0.0
      MCP_PORT: "8000"
    # Other hosts come through your HTTPS proxy.
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["gramps_mcp_data:/data"]
    read_only: true
    # For the library's search indexes.
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # Time for a commit to finish.
    stop_grace_period: 2m

volumes:
  gramps_mcp_data:
