// Creates and updates leave the links in a real tree as the planner predicts.
#include "tests/integration/support/sets.h"
#include "tests/integration/support/write_test.h"

namespace gramps_mcp::write_service {
namespace {

using enum model::RecordType;
using LinksTest = WriteTest;

TEST_F(LinksTest, ChildWithNewFamilyIsLinkedOnceInWhateverOrderItIsGiven) {
  const Json birth = Create("events", R"({"handle":"e6","type":"Birth","date":"10 août 2010"})");
  const Json child = Create(
      "people",
      R"({"handle":"p7","gender":0,"event_ref_list":[{"ref":"e6"}],"parent_family_list":["f8"],
      "primary_name":{"first_name":"Ileana","surname_list":[{"surname":"Lenz"}]}})");
  const Json family = Create(
      "families", R"({"handle":"f8","father_handle":"otto","child_ref_list":[{"ref":"p7"}]})");
  const Json father = Update("people", "otto", R"({"family_list":["lone","f8"]})");
  for (const Json& set : {birth + child + family + father, father + family + child + birth}) {
    gramps().Restore(Start());
    ASSERT_THAT(Apply(set), IsApplied());
    EXPECT_EQ(gramps().Get(kPerson, "otto")["family_list"], R"(["lone","f8"])"_json);
    EXPECT_EQ(gramps().Get(kPerson, "p7")["birth_ref_index"], 0);
    EXPECT_THAT(FaultsIn(gramps().Read()), IsEmpty());
  }
}

TEST_F(LinksTest, BaptismIsOneCallAndSoIsItsUndo) {
  Json outcome = Apply(R"({"cite":{"source":"S1","page":"folio 12","confidence":3},"operations":[
      {"op":"create","type":"events","as":"baptism","object":{"type":"baptism","date":"4 March 1850","place":"P2"}},
      {"op":"create","type":"people","as":"child","object":{"primary_name":{"first_name":"Tam"},"event_ref_list":["@baptism"]}},
      {"op":"update","type":"families","handle":"F1","add":{"child_ref_list":[{"ref":"@child"}]}},
      {"op":"update","type":"people","handle":"I5","add":{"tag_list":["ToDo"],"event_ref_list":[{"ref":"@baptism","role":"godparent"}]}}]})"_json);
  ASSERT_THAT(outcome, IsApplied());
  Json baptism = gramps().Get(kEvent, json::Text(outcome["applied"][0]["handle"]));
  EXPECT_EQ(baptism["gramps_id"], outcome["applied"][0]["gramps_id"]);
  EXPECT_EQ(baptism["type"], "Baptism");
  EXPECT_EQ(baptism["place"], "village");
  EXPECT_EQ(baptism["date"]["dateval"], "[4,3,1850,false]"_json);
  Json child = gramps().Get(kPerson, json::Text(outcome["applied"][1]["handle"]));
  EXPECT_EQ(child["parent_family_list"], Json({"wrens"}));
  EXPECT_EQ(child["event_ref_list"][0]["ref"], baptism["handle"]);
  EXPECT_EQ(child["event_ref_list"][0]["role"], "Primary");
  Json link = gramps().Get(kFamily, "wrens")["child_ref_list"][1];
  EXPECT_NE(link["citation_list"], baptism["citation_list"]);
  for (const Json& cited : {link, baptism}) {
    Json citation = gramps().Get(kCitation, json::Text(cited["citation_list"].at(0)));
    EXPECT_EQ(Dump({citation["source_handle"], citation["page"], citation["confidence"]}),
              R"(["register","folio 12",3])");
  }
  EXPECT_EQ(gramps().Get(kPerson, "nora")["event_ref_list"][0]["role"], "Godparent");
  EXPECT_THAT(Undo(outcome), IsApplied());
  EXPECT_EQ(Changed(), "");
}

TEST_F(LinksTest, TwentyCreatesAreOneRequest) {
  Json set = Create("families", R"({"father_handle":"p0","child_ref_list":["p1"]})");
  for (int i = 0; i < 19; ++i)
    set = set + Create("people", absl::StrCat(R"({"handle":"p)", i, "\"}"));
  int writes = 0;
  server_.on_gramps = [&](const gramps::GrampsRequest& request, const GrampsCall& pass) {
    writes += !request.IsRead() && !request.path.starts_with("/token/");
    return pass();
  };
  EXPECT_THAT(Apply(set), IsApplied());
  EXPECT_EQ(writes, 1);
  EXPECT_EQ(gramps().Read().size(), Start().size() + 20);
}

TEST_F(LinksTest, UpdateKeepsWhatEarlierStepsChanged) {
  ASSERT_THAT(Apply(Create("families", R"({"handle":"second","father_handle":"I1"})") +
                    Delete("notes", "N1") +
                    Update("people", "I1",
                           R"({"gender":3,"family_list":["wrens"],"note_list":["remark"]})")),
              IsApplied());
  EXPECT_EQ(gramps().Get(kPerson, "abel")["family_list"], R"(["wrens","second"])"_json);
  EXPECT_THAT(FaultsIn(gramps().Read()), IsEmpty());
}

TEST_F(LinksTest, AddingWhatIsThereChangesNothingAndRemovingTakesOnlyThat) {
  EXPECT_THAT(
      Apply(Update("people", "I1", R"({"event_ref_list":["E1"],"note_list":["N1"]})", "add")),
      Ends("applied", "nothing had to be written"));
  ASSERT_THAT(Apply(Update("people", "I1", R"({"event_ref_list":[{"ref":"E1"}]})", "remove")),
              IsApplied());
  Json abel = gramps().Get(kPerson, "abel");
  EXPECT_EQ(abel["event_ref_list"].size(), 1);
  EXPECT_EQ(abel["birth_ref_index"], -1);
  EXPECT_EQ(abel["death_ref_index"], 0);
}

TEST_F(LinksTest, ListEditsLeaveRecordsAsGrampsEditorsWould) {
  ASSERT_THAT(Apply(Update("people", "I5", R"({"primary_name":{"surname_list":["Lind"]}})", "add")),
              IsApplied());
  ASSERT_THAT(
      Apply(Update("people", "I5", R"({"primary_name":{"surname_list":["Holm"]}})", "remove") +
            Update("families", "F3", R"({"event_ref_list":["E4"]})", "add") +
            Delete("events", "E2") +
            Update("people", "I1", R"({"event_ref_list":["E2"]})", "remove")),
      IsApplied());
  EXPECT_EQ(gramps().Get(kPerson, "nora")["primary_name"]["surname_list"][0]["primary"], true);
  EXPECT_EQ(gramps().Get(kFamily, "lone")["event_ref_list"][0]["role"], "Family");
}

}  // namespace
}  // namespace gramps_mcp::write_service
