#include "common/base/folding.h"

#include "common/base/text.h"
#include "tests/support/test_support.h"

namespace gramps_mcp {
namespace {

TEST(FoldingTest, LatinAccentsLeavesOtherScriptsTheirs) {
  EXPECT_EQ(Fold("Müller–Алёша", Folding::kLatinAccents), "muller-алёша");
}

TEST(FoldingTest, AllAccentsKeepsTheScriptAndPunctuation) {
  EXPECT_EQ(Fold("Søren Straße–Алёша Ελένη", Folding::kAllAccents), "soren strasse–алеша ελενη");
}

TEST(FoldingTest, ToLatinTransliterates) {
  EXPECT_EQ(Fold("Müller Алёша", Folding::kToLatin), "muller alesa");
}

TEST(FoldingTest, PlainWordsDropApostrophes) {
  EXPECT_EQ(absl::StrJoin(PlainWords("O’Brien-Иванов,  Jr."), "|"), "obrien|ivanov|jr");
}

TEST(ShortenTest, RepairsUtf8AsJsonOutputDoes) {
  constexpr std::string_view kBytes = "a\x80\xA0\xC0\xC2\xE0\xED\xF0\xF4";
  for (size_t number = 0; number < 6561; ++number) {  // Every four of them.
    std::string text;
    for (size_t rest = number; text.size() < 4; rest /= kBytes.size())
      text += kBytes[rest % kBytes.size()];
    ASSERT_EQ("\"" + Shorten(text, 4) + "\"", Dump(text)) << number;
  }
}

}  // namespace
}  // namespace gramps_mcp
