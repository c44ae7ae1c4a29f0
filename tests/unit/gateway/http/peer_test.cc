#include "gateway/http/peer.h"

#include "tests/support/test_support.h"

namespace gramps_mcp::gateway {
namespace {

TEST(PeerTest, OnlyTrustedProxiesAreBelieved) {
  const auto alone = [](const char* address) { return PeerOf(address, {}, 0); };
  EXPECT_NE(alone("192.0.2.1"), alone("192.0.2.2"));
  EXPECT_EQ(PeerOf("192.0.2.1", {"192.0.2.2"}, 0), alone("192.0.2.1"));
  EXPECT_EQ(PeerOf("192.0.2.1", {"192.0.2.3", "192.0.2.2:80"}, 1), alone("192.0.2.2"));
  EXPECT_EQ(PeerOf("192.0.2.1", {"192.0.2.2"}, 2), alone("192.0.2.1"));
  EXPECT_EQ(alone("2001:db8::1"), alone("2001:db8::2"));
  EXPECT_NE(alone("2001:db8::1"), alone("2001:db8:0:1::1"));
}

}  // namespace
}  // namespace gramps_mcp::gateway
