#pragma once

#include <string>

namespace gramps_mcp::port {

bool InputIsTerminal();

// Asks at the terminal, which does not show what is typed.
std::string AskInSecret(const std::string& prompt);

}  // namespace gramps_mcp::port
