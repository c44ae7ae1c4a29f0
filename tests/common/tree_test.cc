// Logging in to a real Gramps.
#include "common/gramps/http_api.h"
#include "common/store/sqlite_store.h"
#include "tests/support/live_tree.h"

namespace gramps_mcp {
namespace {

class TreeTest : public testing::Test {
 protected:
  class Recorder final : public GrampsApi {
   public:
    Recorder(const std::string& url, TreeTest& test) : real_(MakeHttpApi(url, {})), test_(test) {}

    absl::StatusOr<GrampsReply> Send(const GrampsRequest& request,
                                     const Deadline& deadline) override {
      test_.paths_.push_back(request.path);
      if (request.path == "/trees/-" && test_.refusals_-- > 0) return GrampsReply{.status = 401};
      return real_->Send(request, deadline);
    }

   private:
    std::unique_ptr<GrampsApi> real_;
    TreeTest& test_;
  };

  Tree& Open(const TreeConfig& config) {
    trees_.emplace(
        std::vector{config},
        [this](const std::string& url) { return std::make_unique<Recorder>(url, *this); }, *store_,
        clock_);
    return *trees_->All().front();
  }

  static absl::Status Read(Tree& tree) {
    return FetchJson(tree, {.path = "/trees/-"}, Deadline::Never()).status();
  }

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
