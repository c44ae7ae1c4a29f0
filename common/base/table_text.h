// Word lists and tables that are built into the program as text.
#pragma once

#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_split.h"

namespace gramps_mcp {

// The lines that are neither empty nor comments, which start with `#`.
inline std::vector<std::string_view> TableLines(std::string_view table) {
  return absl::StrSplit(table, '\n',
                        [](std::string_view line) { return !line.empty() && line[0] != '#'; });
}

using WordSet = absl::flat_hash_set<std::string_view>;

// `words` are separated by spaces, and must outlive the result.
inline WordSet WordSetOf(std::string_view words) { return absl::StrSplit(words, ' '); }

}  // namespace gramps_mcp
