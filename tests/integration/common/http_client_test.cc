#include "common/base/url.h"
#include "common/http/client.h"
#include "tests/integration/support/live_tree.h"

namespace gramps_mcp {
namespace {

TEST(HttpClientTest, ConnectsToTheGivenAddressAndKeepsItsLimit) {
  const int port = ParseUrl(TestAccount("empty", "guest").url).value_or(Url()).authority.port;
  http::HttpRequest request{
      .url = absl::StrCat("http://gramps.invalid:", port, "/api/openapi.json"),
      .address = "127.0.0.1"};
  const std::unique_ptr<http::HttpClient> client = http::MakeHttpClient("");
  EXPECT_EQ(Must(client->Send(request, Deadline::Never())).Header("content-type"),
            "application/json");
  request.max_reply_bytes = 5120;
  EXPECT_THAT(client->Send(request, Deadline::Never()), FailsWith("too large"));
}

}  // namespace
}  // namespace gramps_mcp
