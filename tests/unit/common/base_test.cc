#include "common/base/rate_limit.h"
#include "common/base/request_scope.h"
#include "common/base/text.h"
#include "common/base/url.h"
#include "common/gramps/openapi.h"
#include "tests/support/test_support.h"

namespace gramps_mcp {
namespace {

TEST(JsonTest, DepthLimitCountsBracketsOutsideStringsOnly) {
  const auto nested = [](int depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  EXPECT_THAT(ParseJson(nested(64)), IsOk());
  EXPECT_THAT(ParseJson(nested(65)), FailsWith("64 levels"));
  EXPECT_THAT(ParseJson(R"("\")" + nested(65) + '"'), IsOk());
}

TEST(TextTest, ShortenedTextIsAlwaysValidUtf8) {
  EXPECT_EQ(Shorten("Zieliński", 6), "Zieli…");
  EXPECT_EQ(Shorten("a\xff", 9), "a\uFFFD");
}

TEST(UrlTest, OnlyRealLoopbackCountsAsLoopback) {
  for (const char* url : {"http://LOCALHOST:80", "http://127.8.0.1", "http://[::1]:8000/mcp"}) {
    EXPECT_TRUE(IsLoopback(ParseUrl(url)->authority.host)) << url;
  }
  for (const char* url :
       {"http://127.0.0.1.example.org", "http://localhost@example.org", "http://0.0.0.0"}) {
    EXPECT_FALSE(IsLoopback(ParseUrl(url)->authority.host)) << url;
  }
}

TEST(PortableSchemaTest, SchemasThatReferToEachOtherStaySmall) {
  Json document;
  for (int from = 0; from < 30; ++from) {
    Json& schema = document["components"]["schemas"][absl::StrCat(from)] = {{"type", "object"}};
    for (int to = 0; to < 30; ++to)
      schema["properties"][absl::StrCat(to)]["$ref"] = absl::StrCat("#/components/schemas/", to);
  }
  const std::string inlined =
      Dump(gramps::PortableSchema(document, gramps::NamedSchema(document, "0")));
  EXPECT_THAT(inlined, Not(HasSubstr("$ref")));
  EXPECT_LT(inlined.size(), 50'000);
}

TEST(SealTest, OpensOnlyUnchangedAndUnderItsOwnKey) {
  const std::string key = Sha256("one");
  std::string sealed = Seal(key, "a token");
  EXPECT_THAT(sealed, Not(HasSubstr("token")));
  EXPECT_EQ(Unseal(key, sealed), "a token");
  EXPECT_EQ(Unseal(Sha256("two"), sealed), std::nullopt);
  EXPECT_EQ(Unseal(key, "short"), std::nullopt);
  sealed.back() ^= 1;
  EXPECT_EQ(Unseal(key, sealed), std::nullopt);
}

TEST(RequestScopeTest, TakesFromOutsideOnlyWhatIsSafeInAHeader) {
  const RequestScope outer("a\r\nb", "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01");
  EXPECT_THAT(outer.id(), testing::MatchesRegex("[0-9a-f]+"));
  const RequestScope inner("", "00-x\r\nb");
  EXPECT_EQ(inner.id(), outer.id());
  EXPECT_EQ(inner.trace_id(), "0af7651916cd43dd8448eb211c80319c");
}

TEST(RateLimitTest, EachPartyHasItsOwnShareWhichComesBack) {
  TestClock clock;
  RateLimit limit("knocks", 2, clock);
  EXPECT_THAT(limit.Take("a"), IsOk());
  EXPECT_THAT(limit.Take("a"), IsOk());
  EXPECT_EQ(RetryAfter(limit.Take("a")), "30");
  EXPECT_THAT(limit.Take("b"), IsOk());
  clock.Sleep(absl::Seconds(30));
  EXPECT_THAT(limit.Take("a"), IsOk());
  EXPECT_THAT(limit.Take("a"), FailsWith("Too many knocks. Try again in 30 seconds."));
}

}  // namespace
}  // namespace gramps_mcp
