#pragma once

#include <string_view>

namespace gramps_mcp::tree_service::names {

enum class NameKind { kGiven, kSurname };

// The log-odds that two words of the letters a to z are spellings of one name, by the costs that
// scripts/learn_spelling.py has learned. Any value below 0 only says that it is below 0.
double OddsOfOneName(std::string_view a, std::string_view b, NameKind kind);

}  // namespace gramps_mcp::tree_service::names
