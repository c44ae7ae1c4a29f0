// A real tree that already has faults can still be edited, and repaired.
#include "tests/integration/support/sets.h"
#include "tests/integration/support/write_test.h"

namespace gramps_mcp::write_service {
namespace {

using enum model::RecordType;
using DamagedTreeTest = WriteTest;

TEST_F(DamagedTreeTest, OneSidedLinksAreMendedBeforeGrampsTripsOverThem) {
  Damage(kPerson, "abel", {{"family_list", Json::array()}});
  Damage(kPerson, "nora", {{"family_list", {"wrens"}}});
  Damage(kPerson, "twin", {{"family_list", {"wrens"}}});
  EXPECT_THAT(Apply(Delete("people", "I5")), IsApplied());
  EXPECT_EQ(gramps().Get(kFamily, "wrens")["mother_handle"], "ada");
  EXPECT_THAT(Apply(Update("families", "F1", R"({"father_handle":"I6"})")), IsApplied());
  EXPECT_THAT(FaultsIn(gramps().Read()), IsEmpty());
}

TEST_F(DamagedTreeTest, OldFaultsAreShownAndCanBeRepaired) {
  Damage(kEvent, "wedding", {{"place", "gone"}});
  EXPECT_THAT(SummaryOf(Update("events", "E4", R"({"place":"P1"})")),
              HasSubstr("a place that is not in the tree → Wessex"));
  EXPECT_THAT(Apply(Update("events", "E4", R"({"description":"Rainy"})")), IsApplied());

  Json links = Start().at({kPerson, "twin"})["event_ref_list"];
  links[0]["ref"] = "gone";
  Damage(kPerson, "twin", {{"event_ref_list", links}});
  EXPECT_THAT(Apply(Update("people", "I6", R"({"gender":2})")),
              IsInvalid("an event that is not in the tree"));
  EXPECT_THAT(Apply(Update("people", "I6", R"({"event_ref_list":["gone"]})", "remove")),
              IsApplied());

  Damage(kFamily, "wrens", {{"father_handle", "lou"}});
  Damage(kPerson, "lou", {{"family_list", {"wrens"}}});
  EXPECT_THAT(Apply(Update("families", "F2", R"({"child_ref_list":["I5"]})", "add")), IsApplied())
      << "beside a loop";
  EXPECT_THAT(Apply(Update("families", "F1", R"({"father_handle":null})")), IsApplied())
      << "breaking a loop";
}

TEST_F(DamagedTreeTest, StrayFieldIsReportedAndRemovedByNull) {
  Damage(kPerson, "nora", {{"primary_name", {{"relationship", "aunt"}}}});
  EXPECT_THAT(Apply(Update("people", "I5", R"({"gender":2})")),
              IsInvalid("primary_name.relationship"));
  EXPECT_THAT(Apply(Update("people", "I5", R"({"primary_name":{"relationship":null}})")),
              IsApplied());
  Damage(kPerson, "nora", {{"relationship", "aunt"}});
  EXPECT_THAT(Apply(Update("people", "I5", R"({"gender":2})")),
              IsInvalid("stray field \"relationship\""));
  EXPECT_THAT(Apply(Update("people", "I5", R"({"relationship":null})")), IsApplied());
  EXPECT_FALSE(gramps().Get(kPerson, "nora").contains("relationship"));
}

}  // namespace
}  // namespace gramps_mcp::write_service
