// Sets that are confirmed on a card reach a real tree. random_test.cc tries many selections.
#include "tests/integration/support/sets.h"
#include "tests/integration/support/write_test.h"

namespace gramps_mcp::write_service {
namespace {

using CardTest = WriteTest;

TEST_F(CardTest, UndoAndMergeHaveCardsToo) {
  server_.call.client.set_shows_apps(true);
  const auto apply_on_card = [&](const Json& set) {
    Json shown = ParseOrNull(server_.Propose(set).meta())["gramps-mcp/card"];
    EXPECT_FALSE(shown["card"]["families"].empty());
    return OutcomeIn(Must(server_.Call("confirm_changes",
                                       {{"token", shown["token"]}, {"selection", {{"0", true}}}})));
  };
  Json merged = apply_on_card(Merge("families", "F1", "F3"));
  ASSERT_THAT(merged, IsApplied());
  EXPECT_THAT(apply_on_card({{{"op", "undo"}, {"change_id", merged["change_id"]}}}), IsApplied());
  EXPECT_EQ(Changed(), "");
}

}  // namespace
}  // namespace gramps_mcp::write_service
