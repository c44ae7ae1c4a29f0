#include <random>

#include "common/model/packed.h"
#include "tests/support/test_support.h"
#include "tree-service/snapshot/shared_list.h"
#include "tree-service/snapshot/shared_map.h"

namespace gramps_mcp::tree_service {
namespace {

TEST(PackedTest, AnyJsonComesBackAsItWas) {
  Json json = R"({"handle": "é\"\\\n\u0000😀", "": [], "a key of a newer Gramps": {"x": [null, {}]},
      "dateval": [0, 244, 245, -1, -44, 2405980, 9223372036854775807, -9223372036854775808, 1.5],
      "private": false, "primary": true, "text": ""})"_json;
  json["string"] = std::string(70'000, 'x');
  const std::string packed = model::Pack(json);
  std::string text;
  model::Packed(packed.data()).AppendJson(text, /*strip=*/false);
  EXPECT_EQ(text, Dump(json));
  EXPECT_EQ(model::Packed(packed.data())["dateval"].Item(4).integer(), -44);
  EXPECT_TRUE(model::Packed(packed.data())["nothing"]["deeper"].Item(-1).IsBlank());
}

TEST(SharedListTest, BehavesLikeAVectorAndLeavesItsCopiesAlone) {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): the same run each time.
  std::vector<int> expected(600);
  std::iota(expected.begin(), expected.end(), 0);
  SharedList<int> list(expected);
  const SharedList<int> copy = list;
  // It grows until chunks split, and then shrinks to nothing.
  for (int step = 0; step < 2000 || !expected.empty(); ++step) {
    if (expected.empty() || random() % 5 < (step < 2000 ? 4 : 1)) {
      const int item = static_cast<int>(random() % 700);
      const auto place = std::ranges::lower_bound(expected, item);
      ASSERT_EQ(list.PartitionPoint([&](int other) { return other < item; }),
                place - expected.begin());
      list.Insert(place - expected.begin(), item);
      expected.insert(place, item);
    } else {
      const size_t position = random() % expected.size();
      ASSERT_EQ(list[position], expected[position]);
      list.Erase(position);
      expected.erase(std::next(expected.begin(), static_cast<int>(position)));
    }
    ASSERT_EQ(list.size(), expected.size());
  }
  for (int position = 0; position < 600; ++position) ASSERT_EQ(copy[position], position);
}

TEST(SharedListTest, FindsTheDifferencesAndSkipsWhatIsShared) {
  std::vector<int> evens(5000);
  for (int at = 0; at < 5000; ++at) evens[at] = 2 * at;
  const SharedList<int> before(evens);
  SharedList<int> after = before;
  after.Insert(4000, 7999);
  after.Erase(256);
  for (const SharedList<int>& base : {before, SharedList<int>(evens)}) {
    std::vector<int> found;
    size_t compared = 0;
    after.ForEachDifference(
        base, [&](int item) { return ++compared, item; },
        [&](const int* was, const int* is) { found.push_back(was != nullptr ? -*was : *is); });
    EXPECT_THAT(found, ElementsAre(-512, 7999));
    EXPECT_EQ(compared < 1500, &base[0] == &before[0]);
  }
}

TEST(SharedMapTest, GrowsAndLeavesItsCopiesAlone) {
  SharedMap<std::string, int> before;
  for (int number = 0; number < 500; ++number) before.Set(absl::StrCat(number), number);
  SharedMap<std::string, int> after = before;
  after.Erase("7");
  for (int number = 400; number < 3000; ++number) after.Set(absl::StrCat(number), -number);
  EXPECT_EQ(before.size(), 500);
  EXPECT_EQ(after.size(), 2999);
  for (int number = 0; number < 3000; ++number) {
    const auto in = [&](const auto& map) {
      return map.Find(absl::StrCat(number)) ? *map.Find(absl::StrCat(number)) : 1;
    };
    ASSERT_EQ(in(before), number < 500 ? number : 1);
    ASSERT_EQ(in(after), number == 7 ? 1 : (number < 400 ? number : -number));
  }
}

}  // namespace
}  // namespace gramps_mcp::tree_service
