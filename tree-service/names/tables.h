// What is known of particular words in names. All take a word of `PlainWords`.
#pragma once

#include <cstdint>
#include <string_view>

#include "absl/container/inlined_vector.h"

namespace gramps_mcp::tree_service::names {

// A word's place on one line of given_names.txt.
struct NameForm {
  uint16_t name;  // The line.
  bool is_pet;
};
using NameForms = absl::InlinedVector<NameForm, 2>;

// Also knows the cases of Latin forms, such as "henrici".
NameForms FormsOf(std::string_view word);

// The English title that `word` means, or "".
std::string_view TitleOf(std::string_view word);

// `word` without what scribes choose freely: "kuethe" and "kuthe" give the same.
std::string Simplified(std::string_view word);

}  // namespace gramps_mcp::tree_service::names
