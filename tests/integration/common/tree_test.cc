// Logging in to a real Gramps.
#include "common/store/sqlite_store.h"
#include "tests/integration/support/live_tree.h"

namespace gramps_mcp {
namespace {

class TreeTest : public testing::Test {
 protected:
  absl::StatusOr<gramps::GrampsReply> Relay(gramps::GrampsApi& real,
                                            const gramps::GrampsRequest& request,
                                            const Deadline& deadline) {
    paths_.push_back(request.path);
    if (request.path == "/trees/-" && refusals_-- > 0) return gramps::GrampsReply{.status = 401};
    return real.Send(request, deadline);
  }

  gramps::Tree& Open(const gramps::TreeConfig& config) {
    trees_.emplace(std::vector{config}, through_relay_, *store_, clock_);
    return *trees_->All().front();
  }

  static absl::Status Read(gramps::Tree& tree) {
    return gramps::FetchJson(tree, {.path = "/trees/-"}, Deadline::Never()).status();
  }

  const gramps::Trees::Connect through_relay_ =
      ConnectThrough(std::bind_front(&TreeTest::Relay, this));
  TestClock clock_;
  std::unique_ptr<store::Store> store_ = Must(store::OpenSqliteStore(":memory:", clock_));
  std::vector<std::string> paths_;
  int refusals_ = 0;
  std::optional<gramps::Trees> trees_;
};

TEST_F(TreeTest, RenewsItsTokenAheadOfExpiry) {
  gramps::Tree& tree = Open(TestAccount("empty", "member"));
  ASSERT_THAT(Read(tree), IsOk());
  clock_.Sleep(absl::Minutes(13));
  ASSERT_THAT(Read(tree), IsOk());
  EXPECT_THAT(paths_,
              ElementsAre("/openapi.json", "/token/", "/trees/-", "/token/refresh/", "/trees/-"));
}

TEST_F(TreeTest, RenewsARefusedTokenOnce) {
  gramps::Tree& tree = Open(TestAccount("empty", "member"));
  refusals_ = 2;
  EXPECT_THAT(Read(tree), FailsWith("401"));
  EXPECT_THAT(paths_,
              ElementsAre("/openapi.json", "/token/", "/trees/-", "/token/refresh/", "/trees/-"));
}

TEST_F(TreeTest, RefusedLoginIsExplainedAndNotRepeatedAtOnce) {
  gramps::TreeConfig config = TestAccount("empty", "member");
  config.password = "mistyped";
  gramps::Tree& tree = Open(config);
  for (int i = 0; i < 2; ++i) EXPECT_THAT(Read(tree), FailsWith("credentials are wrong"));
  EXPECT_THAT(paths_, ElementsAre("/openapi.json", "/token/"));
  EXPECT_THAT(Read(Open(TestAccount("empty", "disabled"))), FailsWith("refused the login"));
}

TEST_F(TreeTest, IdThatNowReachesAnotherTreeIsRefused) {
  ASSERT_THAT(Read(Open(TestAccount("empty", "member"))), IsOk());
  gramps::TreeConfig other = TestAccount("empty-2", "member");
  other.id = "empty";
  EXPECT_THAT(Read(Open(other)), FailsWith("now reaches \"empty-2\""));
}

}  // namespace
}  // namespace gramps_mcp
