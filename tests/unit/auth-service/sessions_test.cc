#include "auth-service/oauth/sessions.h"

#include "common/store/sqlite_store.h"
#include "tests/support/test_support.h"

namespace gramps_mcp::auth_service {
namespace {

class SessionsTest : public testing::Test {
 protected:
  static constexpr std::string_view kVerifier = "k3Jq8v2ZpX7nW5tR9yL4mB6cD1fG0hS-aE_uI.oN~xT";

  std::string NewCode(const std::string& email = "ada@example.org") {
    v1::Session session;
    session.set_email(email);
    session.set_client_hash(Sha256Hex("client"));
    session.set_code_challenge("wKCKN7QccmfL_3QLdwnYs1QwWqX7E-kbxXjT8WMJxns");
    return Must(sessions_.Open(session, {}));
  }

  TokenPair SignedIn(const std::string& email = "ada@example.org") {
    return Must(sessions_.Redeem(NewCode(email), "client", kVerifier, ""));
  }

  absl::StatusOr<TokenPair> Refresh(const TokenPair& tokens) {
    return sessions_.Refresh(tokens.refresh, "client");
  }

  TestClock clock_;
  std::unique_ptr<store::Store> store_ = Must(store::OpenSqliteStore(":memory:", clock_));
  Tickets tickets_{"secret", "https://one.example/mcp", clock_};
  Sessions sessions_{tickets_, *store_, clock_};
};

TEST_F(SessionsTest, OldRefreshTokenLeadsToTheCurrentOneDuringItsGrace) {
  const TokenPair first = SignedIn();
  const TokenPair second = Must(Refresh(first));
  clock_.Sleep(absl::Minutes(8));
  const TokenPair third = Must(Refresh(second));
  EXPECT_NE(third.refresh, second.refresh);
  EXPECT_EQ(Must(Refresh(first)).refresh, third.refresh);
  clock_.Sleep(absl::Minutes(8));
  EXPECT_EQ(Must(Refresh(second)).refresh, third.refresh);
}

TEST_F(SessionsTest, RefreshTokenUsedAfterItsGraceEndsTheWholeSession) {
  const TokenPair stolen = SignedIn();
  const TokenPair second = Must(Refresh(stolen));
  clock_.Sleep(absl::Minutes(10));
  const TokenPair third = Must(Refresh(second));
  EXPECT_THAT(Refresh(stolen), FailsWith("used before"));
  EXPECT_THAT(Refresh(third), FailsWith("session has ended"));
  EXPECT_THAT(sessions_.Find(kAccessTicket, third.access), FailsWith("session has ended"));
}

TEST_F(SessionsTest, CodesTokensAndIdleSessionsExpire) {
  const std::string code = NewCode();
  const TokenPair tokens = SignedIn();
  clock_.Sleep(absl::Minutes(5));
  EXPECT_THAT(sessions_.Redeem(code, "client", kVerifier, ""), FailsWith("expired"));
  clock_.Sleep(absl::Minutes(55));
  EXPECT_THAT(sessions_.Find(kAccessTicket, tokens.access), FailsWith("expired"));
  EXPECT_THAT(sessions_.Find(kAccessTicket, tokens.access, absl::Minutes(1)), IsOk());
  clock_.Sleep(absl::Hours(24 * 89));
  const TokenPair later = Must(Refresh(tokens));
  clock_.Sleep(absl::Hours(24 * 90));
  EXPECT_THAT(Refresh(later), FailsWith("session has ended"));
}

TEST_F(SessionsTest, TokenIsGoodForOnePurposeClientAndServer) {
  const TokenPair tokens = SignedIn();
  EXPECT_THAT(sessions_.Find(kAccessTicket, tokens.refresh), FailsWith("did not issue"));
  EXPECT_THAT(sessions_.Find(kAccessTicket, "gma_" + tokens.refresh.substr(4)),
              FailsWith("did not issue"));
  EXPECT_THAT(sessions_.Refresh(tokens.refresh, "other"), FailsWith("another client"));
  const Tickets elsewhere("secret", "https://two.example/mcp", clock_);
  EXPECT_THAT(Sessions(elsewhere, *store_, clock_).Find(kAccessTicket, tokens.access),
              FailsWith("did not issue"));
}

TEST_F(SessionsTest, OnePersonsSessionsAreBoundedAndTheirOwn) {
  const TokenPair bobs = SignedIn("bob@example.org");
  const TokenPair oldest = SignedIn();
  for (int i = 0; i < 100; ++i) {
    clock_.Sleep(absl::Seconds(1));
    SignedIn();
  }
  EXPECT_EQ(Must(sessions_.Of("ada@example.org")).size(), 100);
  EXPECT_THAT(Refresh(oldest), FailsWith("session has ended"));
  EXPECT_THAT(sessions_.End("ada@example.org", Must(sessions_.Of("bob@example.org")).at(0).id()),
              IsOk());
  EXPECT_THAT(Refresh(bobs), IsOk());
}

}  // namespace
}  // namespace gramps_mcp::auth_service
