// The one place that decides which spellings count as the same text.
#pragma once

#include <string>
#include <string_view>

namespace gramps_mcp {

// Each gives lower case, and replaces ligatures and other compatibility forms.
enum class Folding {
  // Latin letters lose their accents and punctuation becomes ASCII: "Müller–Алёша" gives
  // "muller-алёша". The keys of stored research pages depend on this.
  kLatinAccents,
  // Greek, Cyrillic, Hebrew and Arabic lose their marks too, and punctuation stays: "алеша". The
  // only one that is fast enough for whole books.
  kAllAccents,
  // Every script becomes plain Latin letters: "alesa".
  kToLatin,
};

std::string Fold(std::string_view text, Folding folding);

// ICU compiles its rules at their first use, which takes a quarter of a second. This does so ahead.
void PrepareFolding();

}  // namespace gramps_mcp
