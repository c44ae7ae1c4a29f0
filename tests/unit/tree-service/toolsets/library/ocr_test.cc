#include "tree-service/toolsets/library/ocr.h"

#include "tests/support/test_support.h"

namespace gramps_mcp::tree_service::library {
namespace {

std::string WordRow(int line, int confidence, std::string_view word) {
  return absl::StrCat("5\t1\t1\t1\t", line, "\t1\t0\t0\t9\t9\t", confidence, "\t", word, "\n");
}

TEST(OcrTest, LongSAndHyphenAtALinesEndAreUndone) {
  EXPECT_EQ(TextOfWordTable(WordRow(1, 90, "Der") + WordRow(1, 90, "Ge⸗") +
                            WordRow(2, 90, "ſelle") + WordRow(2, 90, "aus") +
                            WordRow(2, 90, "Sachsen-") + WordRow(3, 90, "Weimar")),
            "Der Geselle\naus Sachsen-\nWeimar");
}

TEST(OcrTest, LigaturesOfFrakturAreSpeltOut) {
  EXPECT_EQ(
      TextOfWordTable(WordRow(1, 90, "To<ter") + WordRow(1, 90, "Bä>er") + WordRow(1, 90, "<1850")),
      "Tochter Bäcker <1850");
}

TEST(OcrTest, DoubtfulWordOfAPrintedPageIsDropped) {
  EXPECT_EQ(TextOfWordTable(WordRow(1, 95, "born") + WordRow(1, 10, "~i") + WordRow(1, 70, "1850")),
            "born 1850");
}

TEST(OcrTest, OfAPoorPageOnlySureAndLongWordsAreKept) {
  EXPECT_EQ(TextOfWordTable(WordRow(1, 92, "Baptisms") + WordRow(2, 95, "oe") +
                            WordRow(2, 60, "Gorn") + WordRow(2, 5, "wl") + WordRow(2, 8, "yy")),
            "Baptisms");
}

}  // namespace

}  // namespace gramps_mcp::tree_service::library
