// How alike two words of a name are.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tree-service/names/edit_costs.h"
#include "tree-service/names/tables.h"

namespace gramps_mcp::tree_service::names {

struct Spelling {
  explicit Spelling(std::string word);  // The `text` of a `NamePart`.

  std::string text;
  std::string simple;  // As `Simplified`. For a Chinese or Korean character, in Latin letters.
  std::string sound;   // Its consonants, by class: "Gauthier" and "Gotier" have the same.
  uint32_t letters = 0;
  NameForms forms;
};

// From this degree on, a search for one word finds the other. Below it they are only remotely
// alike.
inline constexpr double kMatchingDegree = 0.5;

struct Likeness {
  double degree = 0;  // From 0 for none to 1 for the same word.
  std::string_view how;
};

Likeness LikenessOf(const Spelling& a, const Spelling& b, NameKind kind);

// Whether each is a known given name, and not a form of the other: "anne" and "jane".
bool AreDifferentNames(const Spelling& a, const Spelling& b);

// Whether they differ by a neighbouring key, two letters swapped, or a letter left out.
bool IsTypingSlip(std::string_view a, std::string_view b);

}  // namespace gramps_mcp::tree_service::names
