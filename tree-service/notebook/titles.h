// The titles of research pages, and the links to them in a page's text.
#pragma once

#include <string>
#include <vector>

namespace gramps_mcp::tree_service {

// Titles that differ only in case, accents or spacing have the same key, and count as one.
std::string TitleKey(std::string_view title);

// A title as it is stored: on one line, without extra white space.
std::string CleanTitle(std::string text);

// The targets of [[target]] and [[target|label]] outside of code, each once.
std::vector<std::string> LinksIn(std::string_view text);

}  // namespace gramps_mcp::tree_service
