# `./run demo`: a Gramps Web of its own, with the server in front of it.
# shellcheck shell=bash disable=SC2154 # common.sh and ./run set the variables.

demo() {
  choose_binary
  use_scratch
  start_gramps "$NEWEST_GRAMPS" --trees example
  say "Starting Gramps Web and indexing its example tree (under a minute)"
  local backend settings=$scratch/demo.env log=$scratch/server.log server url
  backend=$(gramps_url "$NEWEST_GRAMPS")
  cat >"$settings" <<END
GRAMPS_BACKEND_URL=$backend
GRAMPS_MCP_TREES=Example
GRAMPS_MCP_TREE_EXAMPLE_USERNAME=example-editor
GRAMPS_MCP_TREE_EXAMPLE_PASSWORD=password
GRAMPS_MCP_DATA_DIR=$scratch/data
END
  # An empty environment keeps the demo away from any real tree that the shell is set up for.
  in_background "$log" env -i MCP_PORT="${MCP_PORT:-}" "$GRAMPS_MCP_BINARY" --env-file "$settings"
  server=$!
  await "$server" "$log" grep -qs 'Serving MCP at' "$log"
  url=$(sed -n 's/.*Serving MCP at //p' "$log")
  cat <<END

gramps-mcp is serving a throw-away copy of the Gramps example tree at $url

Claude Code:
  claude mcp add --transport http gramps $url

VS Code:
  code --add-mcp '{"name":"gramps","type":"http","url":"$url"}'

Claude Desktop (in claude_desktop_config.json):
  {"mcpServers":{"gramps":{"command":"$GRAMPS_MCP_BINARY","args":["stdio","--env-file","$settings"]}}}

Try: "Who were the children of Lewis Anderson Garner? Add a note to him."
Ctrl-C stops everything and discards the changes.

END
  tail -n +1 -f --pid="$server" "$log" &
  wait "$server"
}
