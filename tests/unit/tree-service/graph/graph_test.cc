#include <random>

#include "common/model/date_parser.h"
#include "tests/support/test_support.h"
#include "tree-service/graph/date_range.h"
#include "tree-service/graph/loops.h"

namespace gramps_mcp::tree_service {
namespace {

DateRange RangeOf(std::string_view text) {
  const std::string packed = model::Pack(Must(model::ParseDate(text)).ToJson());
  return DateRange::Of({model::Packed(packed.data())});
}

TEST(DateRangeTest, ADateCoversAllThatItMayMean) {
  EXPECT_EQ(RangeOf("1 January 2000").first, 2451545);
  EXPECT_TRUE(RangeOf("4 March 1850").IsOneDay());
  EXPECT_EQ(RangeOf("February 1904").last - RangeOf("February 1904").first, 28);
  EXPECT_EQ(RangeOf("between 1842 and 1845").latest, RangeOf("31 December 1845").first);
  EXPECT_EQ(RangeOf("5 October 1582 (Julian)").first, RangeOf("15 October 1582").first);
  EXPECT_GT(SurelyAfter(RangeOf("1700"), RangeOf("1705")), 0);
  for (const char* vague : {"after 1700", "about 1700", "estimated 1700"})
    EXPECT_LE(SurelyAfter(RangeOf(vague), RangeOf("1705")), 0) << vague;
  EXPECT_GT(SurelyAfter(RangeOf("before 1700"), RangeOf("1705")), 0);
}

TEST(LoopsTest, AgreeWithWhoCanReachWhom) {
  constexpr int kNodes = 9;
  std::mt19937 random(11);  // NOLINT(bugprone-random-generator-seed): the same run each time.
  for (int round = 0; round < 300; ++round) {
    std::vector<std::vector<int>> edges(kNodes);
    bool reaches[kNodes][kNodes] = {};
    for (int count = round % 16; count > 0; --count) {
      const size_t from = random() % kNodes, to = random() % kNodes;
      edges[from].push_back(static_cast<int>(to));
      reaches[from][to] = true;
    }
    for (int via = 0; via < kNodes; ++via) {
      for (auto& row : reaches) {
        for (int to = 0; to < kNodes; ++to) row[to] |= row[via] && reaches[via][to];
      }
    }
    bool together[kNodes][kNodes] = {};
    for (const std::vector<int>& loop : FindLoops(edges)) {
      for (const int a : loop) {
        for (const int b : loop) together[a][b] = true;
      }
    }
    for (int a = 0; a < kNodes; ++a) {
      for (int b = 0; b < kNodes; ++b)
        ASSERT_EQ(together[a][b], reaches[a][b] && reaches[b][a]) << "round " << round;
    }
  }
}

TEST(LoopsTest, ALoopOfAnyLengthNeedsNoDeepStack) {
  std::vector<std::vector<int>> edges(300'000);
  for (int node = 0; node < std::ssize(edges); ++node) edges[node] = {(node + 1) % 300'000};
  EXPECT_THAT(FindLoops(edges), ElementsAre(testing::SizeIs(edges.size())));
}

}  // namespace
}  // namespace gramps_mcp::tree_service
