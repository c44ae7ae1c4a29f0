#include "auth-service/membership/membership.h"

#include "common/store/sqlite_store.h"
#include "tests/integration/support/live_tree.h"

namespace gramps_mcp::auth_service {
namespace {

class MembershipTest : public testing::Test {
 protected:
  absl::StatusOr<gramps::GrampsReply> Relay(gramps::GrampsApi& real,
                                            const gramps::GrampsRequest& request,
                                            const Deadline& deadline) {
    ASSIGN_OR_RETURN(gramps::GrampsReply reply, real.Send(request, deadline));
    if (request.path != "/users/") return reply;
    ++fetches_;
    if (down_) return gramps::GrampsReply{.status = 502};
    Json users = ParseOrNull(reply.body);
    users.insert(users.end(), more_users_.begin(), more_users_.end());
    reply.body = Dump(users);
    return reply;
  }

  static absl::Status Admits(Membership& membership, const std::string& email) {
    return membership.RolesOf(email, {}, Deadline::Never()).CheckAdmitted();
  }

  static constexpr const char* kMember = "member@empty.example.org";

  std::atomic<int> fetches_ = 0;
  std::atomic<bool> down_ = false;
  Json more_users_ = Json::array();
  const gramps::Trees::Connect through_relay_ =
      ConnectThrough(std::bind_front(&MembershipTest::Relay, this));
  TestClock clock_;
  AuthOptions options_;
  std::unique_ptr<store::Store> store_ = Must(store::OpenSqliteStore(":memory:", clock_));
  gramps::Trees trees_{{TestAccount("empty", "owner")}, through_relay_, *store_, Clock::Real()};
  Membership membership_{trees_, *store_, clock_, options_};
};

TEST_F(MembershipTest, RolesFromTheSettingsAdmitButNeverRaiseAndEndAtOnce) {
  gramps::TreeConfig config = TestAccount("empty", "owner");
  config.roles = {{"ann@example.org", 2},
                  {kMember, 3},
                  {"editor@empty.example.org", 0},
                  {"disabled@empty.example.org", 3}};
  trees_.Configure({config});
  const auto role_of = [&](const std::string& email) {
    return membership_.RolesOf(email, {}, Deadline::Never()).roles.at("empty");
  };
  EXPECT_EQ(role_of("ann@example.org"), GrampsRole::kContributor);
  EXPECT_EQ(role_of(kMember), GrampsRole::kMember);
  EXPECT_EQ(role_of("editor@empty.example.org"), GrampsRole::kGuest);
  EXPECT_THAT(Admits(membership_, "disabled@empty.example.org"), FailsWith("is disabled"));

  config.roles.erase("ann@example.org");
  trees_.Configure({config});
  EXPECT_THAT(Admits(membership_, "ann@example.org"), FailsWith("not a member"));
}

TEST_F(MembershipTest, ListIsFetchedOnceForAllCallsAndReplicas) {
  Membership replica(trees_, *store_, clock_, options_);
  {
    std::vector<std::jthread> calls(16);
    for (int i = 0; std::jthread& call : calls) {
      call = std::jthread([&, here = ++i % 2 == 0] {
        EXPECT_THAT(Admits(here ? membership_ : replica, kMember), IsOk());
      });
    }
  }
  clock_.Sleep(absl::Seconds(299));
  EXPECT_THAT(Admits(membership_, kMember), IsOk());
  EXPECT_EQ(fetches_, 1);
  clock_.Sleep(absl::Seconds(1));
  EXPECT_THAT(Admits(membership_, kMember), IsOk());
  EXPECT_EQ(fetches_, 2);
}

TEST_F(MembershipTest, OldListServesForFifteenMinutesWhileGrampsIsDown) {
  EXPECT_THAT(Admits(membership_, kMember), IsOk());
  down_ = true;
  clock_.Sleep(absl::Minutes(20) - absl::Seconds(1));
  EXPECT_THAT(Admits(membership_, kMember), IsOk());
  Membership restarted(trees_, *store_, clock_, options_);
  EXPECT_THAT(Admits(restarted, kMember), IsOk());
  clock_.Sleep(absl::Seconds(1));
  EXPECT_TRUE(absl::IsUnavailable(Admits(membership_, kMember)));
  EXPECT_TRUE(absl::IsPermissionDenied(Admits(membership_, "stranger@example.org")));
  down_ = false;
  clock_.Sleep(absl::Seconds(1));
  EXPECT_THAT(Admits(membership_, kMember), IsOk());
}

TEST_F(MembershipTest, OnlyEnabledUsersOfThisTreeCount) {
  more_users_ = R"([{"email": " Ada@Example.ORG", "role": 3, "tree": "empty"},
                    {"email": "ada@example.org", "role": 0, "tree": "empty"},
                    {"email": "new@example.org", "role": -2, "tree": "empty"},
                    {"email": "other@example.org", "role": 4, "tree": "sample"},
                    {"email": null, "role": 4, "tree": "empty"}])"_json;
  EXPECT_EQ(membership_.RolesOf("ada@example.org", {}, Deadline::Never()).roles.at("empty"),
            GrampsRole::kEditor);
  EXPECT_THAT(Admits(membership_, "guest@empty.example.org"), IsOk());
  for (const char* email : {"disabled@empty.example.org", "new@example.org"}) {
    EXPECT_THAT(Admits(membership_, email), FailsWith("is disabled or has not been confirmed"))
        << email;
  }
  for (const char* email : {"other@example.org", ""}) {
    EXPECT_THAT(Admits(membership_, email), FailsWith("not a member")) << email;
  }
}

TEST_F(MembershipTest, AmongManyTreesEachIsAskedOnceAndARemovedOneCountsNoMore) {
  std::vector<gramps::TreeConfig> configs(12, TestAccount("empty", "owner"));
  for (int number = 0; gramps::TreeConfig& config : configs)
    config.id = absl::StrCat("copy", number++);
  configs.back() = TestAccount("sample", "owner");
  gramps::Trees trees(configs, through_relay_, *store_, Clock::Real(),
                      "a secret, so that the copies share a login");
  Membership membership(trees, *store_, clock_, options_);
  // Until the tree that knows them has been asked, the answer is "not now", never "no".
  const Deadline patience = Deadline::In(absl::Minutes(1));
  absl::Status admitted;
  do {
    admitted = Admits(membership, "member@sample.example.org");
  } while (absl::IsUnavailable(admitted) && patience.Sleep(absl::Milliseconds(20)).ok());
  EXPECT_THAT(admitted, IsOk());
  EXPECT_EQ(fetches_, 12);
  configs.pop_back();
  trees.Configure(configs);
  EXPECT_THAT(Admits(membership, "member@sample.example.org"), FailsWith("not a member"));
}

TEST_F(MembershipTest, TreeWithAWrongPasswordTurnsNoRefusalIntoAnOutage) {
  gramps::TreeConfig broken = TestAccount("sample", "owner");
  broken.password = "wrong";
  trees_.Configure({TestAccount("empty", "owner"), broken});
  EXPECT_THAT(Admits(membership_, kMember), IsOk());
  EXPECT_THAT(Admits(membership_, "stranger@example.org"), FailsWith("not a member"));
}

}  // namespace
}  // namespace gramps_mcp::auth_service
