#include "gateway/http/request_origin.h"

#include "tests/support/test_support.h"

namespace gramps_mcp::gateway {
namespace {

httplib::Request RequestWith(httplib::Headers headers, std::string peer = "127.0.0.1") {
  httplib::Request request;
  request.headers = std::move(headers);
  request.remote_addr = std::move(peer);
  return request;
}

TEST(RequestOriginTest, OnlyADirectRequestOverLoopbackIsLocal) {
  EXPECT_TRUE(IsLocal(RequestWith({{"Host", "localhost:8000"}})));
  EXPECT_TRUE(IsLocal(RequestWith({{"Host", "[::1]:8000"}}, "::1")));
  EXPECT_TRUE(IsLocal(RequestWith({{"Host", "127.0.0.1"}}, "::ffff:127.0.0.1")));
  EXPECT_FALSE(IsLocal(RequestWith({{"Host", "localhost"}}, "192.0.2.7")));
  EXPECT_FALSE(IsLocal(RequestWith({{"Host", "mcp.example.org"}})));
  EXPECT_TRUE(IsLocal(RequestWith({{"Host", "localhost"}}, "192.0.2.7"), /*is_published=*/true));
  EXPECT_FALSE(IsLocal(RequestWith({{"Host", "192.0.2.1"}}, "192.0.2.7"), /*is_published=*/true));
  EXPECT_FALSE(IsLocal(RequestWith({{"Host", "localhost"}, {"X-Forwarded-For", "192.0.2.7"}})));
}

TEST(RequestOriginTest, OnlyOurOwnHostAndPortAreTheSameOrigin) {
  const auto from = [](const char* origin, const char* host, const char* public_url = "") {
    return IsSameOrigin(RequestWith({{"Origin", origin}, {"Host", host}}), public_url);
  };
  EXPECT_TRUE(from("http://localhost:8000", "localhost:8000"));
  EXPECT_TRUE(from("https://mcp.example.org", "mcp.example.org:443"));
  EXPECT_TRUE(from("https://mcp.example.org", "localhost:8000", "https://mcp.example.org/tree"));
  EXPECT_FALSE(from("http://localhost:3000", "localhost:8000"));
  EXPECT_FALSE(from("http://127.0.0.1:8000", "localhost:8000"));
  EXPECT_FALSE(from("null", "localhost:8000"));
  EXPECT_FALSE(IsSameOrigin(RequestWith({{"Host", "localhost"}}), ""));
  EXPECT_FALSE(IsSameOrigin(RequestWith({{"Origin", "http://mcp.example.org"},
                                         {"Host", "mcp.example.org"},
                                         {"Sec-Fetch-Site", "cross-site"}}),
                            ""));
}

}  // namespace
}  // namespace gramps_mcp::gateway
