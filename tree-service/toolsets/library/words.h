// What counts as a word, for the index and for queries alike.
#pragma once

#include <string>
#include <vector>

#include "tree-service/toolsets/library/database.h"

namespace gramps_mcp::tree_service::library {

// The words of `text`, without case or accents, each after a space and the last also before one.
// So one such text has the words of another in a row if it contains it. "" if there are none.
std::string SpacedWords(std::string_view text);

// Lets FTS5 tables in `database` say `tokenize = words`.
absl::Status AddWordTokenizer(Database& database);

struct SearchQuery {
  // Never fails: whatever is not a "phrase" or a filter is text.
  static SearchQuery Parse(std::string_view text);

  bool filters() const { return !titles.empty() || !authors.empty() || !tags.empty(); }

  // All as typed. Each term has a word.
  std::vector<std::string> terms;
  std::vector<std::string> titles;
  std::vector<std::string> authors;
  std::vector<std::string> tags;
};

}  // namespace gramps_mcp::tree_service::library
