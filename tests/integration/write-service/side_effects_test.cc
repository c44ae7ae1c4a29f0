// Deletes, merges and undos do to a real tree just what the planner predicts.
#include "tests/integration/support/sets.h"
#include "tests/integration/support/write_test.h"

namespace gramps_mcp::write_service {
namespace {

using enum model::RecordType;
using SideEffectsTest = WriteTest;

// A commit is rolled back if Gramps changes anything but what the plan predicts.
TEST_F(SideEffectsTest, PredictedSideEffectsAreAllThatHappens) {
  const Json sets[] = {Delete("sources", "S1"),
                       Delete("people", "I7"),
                       Delete("people", "I3"),
                       Delete("families", "F1"),
                       Delete("places", "P1"),
                       Delete("places", "P2"),
                       Delete("events", "E1"),
                       Delete("tags", "ToDo"),
                       Delete("repositories", "R1"),
                       Update("events", "E1", R"({"type":"Baptism"})"),
                       Update("families", "F1", R"({"father_handle":"I7"})"),
                       Update("families", "F1", R"({"father_handle":"I2","mother_handle":"I1"})"),
                       Merge("people", "I1", "I6"),
                       Merge("events", "E1", "E3"),
                       Merge("families", "F1", "F3"),
                       Merge("families", "F3", "F1"),
                       Merge("sources", "S1", "S2"),
                       Merge("citations", "C1", "C2")};
  for (const Json& set : sets) {
    SCOPED_TRACE(Dump(set));
    const Json outcome = Apply(set);
    EXPECT_THAT(outcome, IsApplied());
    EXPECT_THAT(FaultsIn(gramps().Read()), IsEmpty());
    EXPECT_THAT(Undo(outcome), IsApplied());
    ASSERT_EQ(Changed(), "");
  }
}

TEST_F(SideEffectsTest, MergedPersonsMarriagesToOnePartnerBecomeOne) {
  ASSERT_THAT(
      Apply(Create(
          "families",
          R"({"handle":"again","father_handle":"I6","mother_handle":"I2","child_ref_list":["I5"]})")),
      IsApplied());
  EXPECT_THAT(SummaryOf(Merge("people", "I1", "I6")),
              HasSubstr("also merge family of Abell Wrenn and Ada Quill"));
  ASSERT_THAT(Apply(Merge("people", "I1", "I6")), IsApplied());
  EXPECT_EQ(gramps().Get(kPerson, "ada")["family_list"], R"(["wrens"])"_json);
  EXPECT_EQ(gramps().Get(kFamily, "wrens")["child_ref_list"].size(), 2);
}

TEST_F(SideEffectsTest, MergePreviewShowsWhatBecomesOfALinkThatBothHave) {
  ASSERT_THAT(Apply(Create("families", R"({"gramps_id":"F9","child_ref_list":[
      {"ref":"I3","frel":"Adopted","private":true,"citation_list":["C2"]}]})")),
              IsApplied());
  EXPECT_THAT(
      SummaryOf(Merge("families", "F1", "F9")),
      AllOf(HasSubstr("Kit Wren (I3), private: no → yes"),
            HasSubstr("Kit Wren (I3), citations: add Census"),
            HasSubstr("(F9): the relations of Kit Wren (I3) (relation to father: Adopted")));
  ASSERT_THAT(Apply(Merge("families", "F1", "F9")), IsApplied());
  EXPECT_EQ(gramps().Get(kFamily, "wrens")["child_ref_list"],
            R"([{"ref":"kit","frel":"Birth","mrel":"Birth",
      "private":true,"citation_list":["sheet"],"note_list":[]}])"_json);
}

// Gramps cleans up reference by reference, and misses some.
TEST_F(SideEffectsTest, DeleteLeavesNoReferenceWhereverItStood) {
  const Json marks = R"({"citation_list":["C2"],"note_list":["N1"]})"_json;
  const auto with = [&](const char* fields) {
    Json object = Json::parse(fields);
    object.update(marks);
    return Json::array({object});
  };
  Json media = with(R"({"ref":"O1"})");
  media[0]["attribute_list"] = with(R"({"value":"v"})");
  Json events = with(R"({"ref":"E4","role":"Witness"})");
  events[0]["attribute_list"] = with(R"({"value":"v"})");
  const Json ordinances = with(R"({"place":"P2","famc":"F2"})");
  const std::pair<model::RecordKey, Json> additions[] = {
      {{kPerson, "nora"},
       {{"media_list", media},
        {"event_ref_list", events},
        {"lds_ord_list", ordinances},
        {"alternate_names", with("{}")},
        {"address_list", with("{}")},
        {"attribute_list", with("{}")},
        {"person_ref_list", with(R"({"ref":"I7"})")}}},
      {{kFamily, "lone"},
       {{"media_list", media},
        {"event_ref_list", events},
        {"lds_ord_list", ordinances},
        {"child_ref_list", with(R"({"ref":"I6"})")},
        {"attribute_list", with("{}")}}},
      {{kEvent, "wedding"}, {{"media_list", media}, {"attribute_list", with("{}")}}},
      {{kPlace, "county"}, {{"media_list", media}}},
      {{kSource, "register"},
       {{"media_list", media},
        {"reporef_list", R"([{"ref":"R1","call_number":"7","note_list":["N1"]}])"_json}}},
      {{kCitation, "folio"}, {{"media_list", media}}},
      {{kRepository, "archive"}, {{"address_list", with(R"({"city":"Lund"})")}}},
      {{kNote, "remark"}, R"({"text":{"tags":[
          {"name":"link","ranges":[[0,1]],"value":"gramps://Media/handle/scan"},
          {"name":"link","ranges":[[2,3]],"value":"gramps://Family/handle/kits"}]}})"_json},
      {{kMedia, "scan"}, {{"attribute_list", with(R"({"value":"v"})")}}}};
  Json set = Json::array();
  for (const auto& [key, lists] : additions)
    set = set + Update(model::NamesOf(key.type).plural, key.handle, Dump(lists), "add");
  ASSERT_THAT(Apply(set), IsApplied());
  const Contents linked = gramps().Read();
  for (const Json& removal :
       {Delete("citations", "C2"), Delete("sources", "S2"), Delete("notes", "N1"),
        Delete("media", "O1"), Delete("places", "P2"), Delete("families", "F2"),
        Delete("people", "I7"), Delete("events", "E4")}) {
    EXPECT_THAT(Apply(removal), IsApplied()) << removal;
    const Contents left = gramps().Read();
    EXPECT_THAT(FaultsIn(left), IsEmpty()) << removal;
    gramps().Restore(linked, left);
  }
}

TEST_F(SideEffectsTest, UndoWorksOnceOnlyInItsTreeAndCanItselfBeUndone) {
  Json deleted = Apply(Delete("sources", "S1"));
  const Contents without = gramps().Read();
  EXPECT_THAT(Apply({{"tree", "empty-2"},
                     {"operations", {{{"op", "undo"}, {"change_id", deleted["change_id"]}}}}}),
              IsInvalid("no change set"));
  const Json undone = Undo(deleted);
  EXPECT_EQ(Changed(), "");
  EXPECT_THAT(Undo(deleted), IsInvalid("cannot be undone"));
  EXPECT_THAT(Undo(undone), IsApplied());
  EXPECT_EQ(Difference(without, gramps().Read()), "");
}

}  // namespace
}  // namespace gramps_mcp::write_service
