// How alike two words of a name are.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gramps_mcp::tree_service {

struct Spelling {
  explicit Spelling(std::string plain_word);  // One of `PlainWords`.

  std::string text;
  std::string simple;  // Without what scribes choose freely: "Kuethe" and "Kuthe" have the same.
  std::string sound;   // Its consonants, by class: "Gauthier" and "Gotier" have the same.
  uint32_t letters = 0;
  uint64_t given_names = 0;  // The given names of which it is a known form, a bit for each.
};

struct Likeness {
  double degree = 0;  // From 0 for none to 1 for the same word.
  std::string_view how;
};

Likeness LikenessOf(const Spelling& a, const Spelling& b);

}  // namespace gramps_mcp::tree_service
