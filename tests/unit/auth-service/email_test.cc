#include "auth-service/membership/email.h"

#include "tests/support/test_support.h"

namespace gramps_mcp::auth_service {
namespace {

TEST(EmailTest, CaseDoesNotMatterButLookAlikesDo) {
  EXPECT_EQ(CanonicalEmail(" ÅSA.Öst@Example.ORG\n"), "åsa.öst@example.org");
  EXPECT_NE(CanonicalEmail("\u212Ait@example.org"), "kit@example.org");
  for (const char* text : {"", "local", "a@b@c", "a b@c", "a@c\nb", "\xff@c"}) {
    EXPECT_EQ(CanonicalEmail(text), "") << text;
  }
}

}  // namespace
}  // namespace gramps_mcp::auth_service
