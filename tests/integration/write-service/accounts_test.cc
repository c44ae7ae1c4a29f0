// What the roles of a real Gramps let the tree's account write.
#include "tests/integration/support/sets.h"
#include "tests/integration/support/write_test.h"

namespace gramps_mcp::write_service {
namespace {

using AccountsTest = WriteTest;

TEST_F(AccountsTest, AccountThatCouldNotWriteOrRollBackIsRefusedBeforeAsking) {
  WriteServer member(*store_, clock_, "member");
  WriteServer contributor(*store_, clock_, "contributor");
  EXPECT_THAT(OutcomeIn(member.Propose(Create("notes", "{}"))),
              Ends("not_applied", "may only read"));
  for (const Json& set :
       {Create("families", "{}"), Create("notes", "{}") + Delete("notes", "N1")}) {
    EXPECT_THAT(OutcomeIn(contributor.Propose(set)), Ends("not_applied", "Editor"));
  }
  EXPECT_THAT(contributor.Apply(Create("notes", "{}") + Create("people", "{}")), IsApplied());
}

}  // namespace
}  // namespace gramps_mcp::write_service
