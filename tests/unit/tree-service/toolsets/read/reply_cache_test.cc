#include "tree-service/toolsets/read/reply_cache.h"

#include <latch>

#include "common/base/polled_stop.h"
#include "tests/support/test_support.h"

namespace gramps_mcp::tree_service {
namespace {

class ReplyCacheTest : public testing::Test {
 protected:
  // Whether Gramps had to be asked.
  bool Asks(const std::string& path, int64_t version = 1, const char* tree = "tree") {
    bool asked = false;
    const auto ask = [&] {
      asked = true;
      return gramps::GrampsReply{
          .status = 200, .body = std::string(10'000, 'x'), .well_formed = true};
    };
    EXPECT_THAT(cache_.Get(tree, version, {.path = path}, Deadline::Never(), ask), IsOk());
    return asked;
  }

  TestClock clock_;
  read::ReplyCache cache_{45'000, clock_};
};

TEST_F(ReplyCacheTest, KeepsAReplyForOneTreeOneVersionAndOneMinute) {
  EXPECT_TRUE(Asks("/a"));
  clock_.Sleep(absl::Seconds(59));
  EXPECT_FALSE(Asks("/a"));
  EXPECT_TRUE(Asks("/a", 2));
  EXPECT_TRUE(Asks("/a", 1, "other"));
  clock_.Sleep(absl::Seconds(1));
  EXPECT_TRUE(Asks("/a"));
}

TEST_F(ReplyCacheTest, OldestReplyMakesRoom) {
  for (const char* path : {"/a", "/b", "/c", "/d", "/e"}) {
    clock_.Sleep(absl::Seconds(1));
    EXPECT_TRUE(Asks(path));
  }
  EXPECT_FALSE(Asks("/b"));
  EXPECT_TRUE(Asks("/a"));
}

TEST_F(ReplyCacheTest, CallThatIsCancelledFailsNobodyWhoSharedIt) {
  std::latch asking(1), waiting(1);
  const std::jthread first([&] {
    const Deadline given_up = Deadline::In(absl::ZeroDuration());
    const auto ask = [&] {
      asking.count_down();
      waiting.wait();
      return given_up.Check();
    };
    EXPECT_THAT(cache_.Get("tree", 1, {}, given_up, ask), Not(IsOk()));
  });
  asking.wait();
  // The first call ends once the second has had time to start waiting for it.
  const PolledStop release([&] { return waiting.count_down(), true; });
  const Deadline patient = Deadline::Never();
  EXPECT_THAT(cache_.Get("tree", 1, {}, patient, [] { return gramps::GrampsReply{.status = 200}; }),
              IsOk());
}

}  // namespace
}  // namespace gramps_mcp::tree_service
