// Logging in to a real Gramps.
#include "common/store/sqlite_store.h"
#include "tests/support/live_tree.h"

namespace gramps_mcp {
namespace {

class TreeTest : public testing::Test {
 protected:
  absl::StatusOr<GrampsReply> Relay(GrampsApi& real, const GrampsRequest& request,
                                    const Deadline& deadline) {
    paths_.push_back(request.path);
    if (request.path == "/trees/-" && refusals_-- > 0) return GrampsReply{.status = 401};
    return real.Send(request, deadline);
  }

  Tree& Open(const TreeConfig& config) {
    trees_.emplace(std::vector{config}, through_relay_, *store_, clock_);
    return *trees_->All().front();
  }

  static absl::Status Read(Tree& tree) {
    return FetchJson(tree, {.path = "/trees/-"}, Deadline::Never()).status();
  }

  const Trees::Connect through_relay_ = ConnectThrough(std::bind_front(&TreeTest::Relay, this));
  TestClock clock_;
  std::unique_ptr<Store> store_ = Must(OpenSqliteStore(":memory:", clock_));
  std::vector<std::string> paths_;
  int refusals_ = 0;
  std::optional<Trees> trees_;
};

TEST_F(TreeTest, RenewsItsTokenAheadOfExpiry) {
  Tree& tree = Open(TestAccount("empty", "member"));
  ASSERT_THAT(Read(tree), IsOk());
  clock_.Sleep(absl::Minutes(13));
  ASSERT_THAT(Read(tree), IsOk());
  EXPECT_THAT(paths_,
              ElementsAre("/openapi.json", "/token/", "/trees/-", "/token/refresh/", "/trees/-"));
}

TEST_F(TreeTest, RenewsARefusedTokenOnce) {
  Tree& tree = Open(TestAccount("empty", "member"));
  refusals_ = 2;
  EXPECT_THAT(Read(tree), FailsWith("401"));
  EXPECT_THAT(paths_,
              ElementsAre("/openapi.json", "/token/", "/trees/-", "/token/refresh/", "/trees/-"));
}

TEST_F(TreeTest, RefusedLoginIsExplainedAndNotRepeatedAtOnce) {
  TreeConfig config = TestAccount("empty", "member");
  config.password = "mistyped";
  Tree& tree = Open(config);
  for (int i = 0; i < 2; ++i) EXPECT_THAT(Read(tree), FailsWith("credentials are wrong"));
  EXPECT_THAT(paths_, ElementsAre("/openapi.json", "/token/"));
  EXPECT_THAT(Read(Open(TestAccount("empty", "disabled"))), FailsWith("refused the login"));
}

TEST_F(TreeTest, IdThatNowReachesAnotherTreeIsRefused) {
  ASSERT_THAT(Read(Open(TestAccount("empty", "member"))), IsOk());
  TreeConfig other = TestAccount("empty-2", "member");
  other.id = "empty";
  EXPECT_THAT(Read(Open(other)), FailsWith("now reaches \"empty-2\""));
}

}  // namespace
}  // namespace gramps_mcp
