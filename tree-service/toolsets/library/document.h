#pragma once

#include <string>
#include <vector>

#include "common/base/json.h"

namespace gramps_mcp::tree_service::library {

inline constexpr size_t kMaxTextBytes = size_t{32} << 20;
inline constexpr int kMaxPages = 20'000;

// The text of a file, or of some of its pages.
struct Document {
  int page_count = 0;
  Json contents = Json::array();   // Its headings, as {"title", "level", "page"}.
  std::vector<std::string> pages;  // In UTF-8. Empty for one without text.
};

// A text file in UTF-8, UTF-16 or Windows-1252, cut into pages at form feeds and by size.
absl::StatusOr<Document> DocumentOfText(std::string_view file);

// RESOURCE_EXHAUSTED above `kMaxPages`.
absl::Status CheckPageCount(size_t page_count);

}  // namespace gramps_mcp::tree_service::library
