#pragma once

#include <string>
#include <vector>

namespace gramps_mcp::cli {

// `words` as a line that a POSIX shell splits into them again.
std::string ShellLine(const std::vector<std::string>& words);

// Says how to make each kind of client start `command`, which speaks MCP over stdio.
std::string ClientLines(const std::vector<std::string>& command);

}  // namespace gramps_mcp::cli
