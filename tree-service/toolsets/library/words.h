// What counts as a word, for the index and for queries alike.
#pragma once

#include <string>

#include "common/store/database.h"

namespace gramps_mcp::tree_service::library {

// The words of `text`, without case or accents, each after a space and the last also before one.
// So a substring test on two results tells whether one has the other's words in a row. "" if there
// are no words.
std::string SpacedWords(std::string_view text);

// Lets FTS5 tables in `database` say `tokenize = words`, and their queries `marked(table, column)`,
// which gives the text for `SnippetOf`.
absl::Status AddWordTokenizer(store::Database& database);

}  // namespace gramps_mcp::tree_service::library
