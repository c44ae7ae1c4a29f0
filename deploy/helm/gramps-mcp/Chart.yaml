apiVersion: v2
name: gramps-mcp
description: An MCP server for many Gramps Web trees, with reads and writes scaled apart
version: 0.1.0
appVersion: "0.1.0"
kubeVersion: ">=1.27.0-0"
