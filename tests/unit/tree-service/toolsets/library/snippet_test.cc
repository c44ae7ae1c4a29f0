#include "tree-service/toolsets/library/snippet.h"

#include "tests/support/test_support.h"

namespace gramps_mcp::tree_service::library {
namespace {

std::string Marked(std::string_view words) { return kMatchStart + std::string(words) + kMatchEnd; }

std::string Repeated(std::string_view text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST(SnippetTest, ShortTextIsWhole) {
  EXPECT_EQ(SnippetOf("son of a " + Marked("cooper")), "son of a **cooper**");
}

TEST(SnippetTest, PassageWithAllTheWordsWinsOverManyOfOne) {
  const std::string snippet =
      SnippetOf(Repeated(Marked("John") + " was ", 10'000) + Repeated("then ", 50) +
                Marked("John") + " the " + Marked("cooper") + Repeated(" died", 100));
  EXPECT_THAT(snippet,
              testing::MatchesRegex(R"(…(then )+\*\*John\*\* the \*\*cooper\*\*( died)+…)"));
}

TEST(SnippetTest, TextWithoutSpacesIsCutBetweenCharacters) {
  EXPECT_THAT(SnippetOf("a" + Repeated("家", 200) + Marked("譜") + Repeated("家", 200)),
              testing::MatchesRegex(R"(…(家)+\*\*譜\*\*(家)+…)"));
}

TEST(SnippetTest, MatchThatIsCutIsClosed) {
  EXPECT_THAT(SnippetOf(Marked(Repeated("very ", 100))), testing::EndsWith("very**…"));
}

}  // namespace

}  // namespace gramps_mcp::tree_service::library
