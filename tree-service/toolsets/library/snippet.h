#pragma once

#include <string>
#include <string_view>

namespace gramps_mcp::tree_service::library {

inline constexpr char kMatchStart = '\x02';
inline constexpr char kMatchEnd = '\x03';

// The passage with the most different matches, which stand between those two marks, and come out as
// **bold**. FTS5's own takes time by the square of the matches.
std::string SnippetOf(std::string_view marked);

}  // namespace gramps_mcp::tree_service::library
