#include "common/base/folding.h"

#include <unicode/normalizer2.h>
#include <unicode/translit.h>
#include <unicode/uchar.h>

#include <algorithm>

#include "absl/log/check.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"

namespace gramps_mcp {
namespace {

std::unique_ptr<icu::Transliterator> MakeTransliterator(const char* rules) {
  UErrorCode error = U_ZERO_ERROR;
  std::unique_ptr<icu::Transliterator> made(
      icu::Transliterator::createInstance(rules, UTRANS_FORWARD, error));
  CHECK(made != nullptr) << rules;
  return made;
}

icu::UnicodeString WithoutAccents(const icu::UnicodeString& text) {
  UErrorCode error = U_ZERO_ERROR;
  const icu::UnicodeString parts = icu::Normalizer2::getNFKDInstance(error)->normalize(text, error);
  icu::UnicodeString letters;
  for (int32_t at = 0; at < parts.length(); ++at) {
    const char16_t unit = parts[at];
    const bool accent = (unit >= 0x300 && unit < 0x370) ||  // Or a Hebrew or Arabic vowel sign.
                        (unit >= 0x590 && unit < 0x700 && u_charType(unit) == U_NON_SPACING_MARK);
    if (!accent) letters.append(unit);
  }
  return letters;
}

}  // namespace

std::string Fold(std::string_view text, Folding folding) {
  if (std::ranges::all_of(text, absl::ascii_isascii)) return absl::AsciiStrToLower(text);
  icu::UnicodeString letters = icu::UnicodeString::fromUTF8(text);
  std::string folded;
  if (folding == Folding::kAllAccents) {
    // Unicode does not decompose these letters.
    return absl::StrReplaceAll(WithoutAccents(letters).foldCase().toUTF8String(folded),
                               {{"ø", "o"},
                                {"ł", "l"},
                                {"đ", "d"},
                                {"ð", "d"},
                                {"ı", "i"},
                                {"æ", "ae"},
                                {"œ", "oe"},
                                {"þ", "th"}});
  }
  if (folding == Folding::kLatinAccents) {
    static const auto kRules = MakeTransliterator("NFKC; Latin-ASCII; Lower");
    kRules->transliterate(letters);
  } else {
    static const auto kRules = MakeTransliterator("NFKC; Any-Latin; Latin-ASCII; Lower");
    kRules->transliterate(letters);
  }
  return letters.toUTF8String(folded);
}

void PrepareFolding() {
  for (const Folding folding : {Folding::kLatinAccents, Folding::kToLatin}) Fold("éж", folding);
}

}  // namespace gramps_mcp
