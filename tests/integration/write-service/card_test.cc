// What the server computes for the card, and what it lets the card do.
#include "tests/integration/support/sets.h"
#include "tests/integration/support/write_test.h"

namespace gramps_mcp::write_service {
namespace {

using enum model::RecordType;

class CardTest : public WriteTest {
 protected:
  CardTest() { server_.call.client.set_shows_apps(true); }

  Json Show(const Json& set) {
    const catalog::ToolResult result = server_.Propose(set);
    Json shown = ParseOrNull(result.meta())["gramps-mcp/card"];
    EXPECT_TRUE(shown.is_object()) << result.text() << result.structured();
    token_ = json::Text(shown["token"]);
    return shown["card"];
  }

  Json Press(const char* selection, const Json& edits = Json::object()) {
    return OutcomeIn(Must(server_.Call(
        "confirm_changes",
        {{"token", token_}, {"selection", Json::parse(selection)}, {"edits", edits}})));
  }

  static Json Column(const Json& card, const char* field) {
    Json values = Json::array();
    for (const Json& change : card["changes"]) values.push_back(change[field]);
    return values;
  }

  const Json family_ =
      Create("people",
             R"({"handle":"mum","primary_name":{"first_name":"Vera"},"family_list":["fam"]})") +
      Create("families", R"({"handle":"fam","mother_handle":"mum","child_ref_list":["kid"]})") +
      Create("people",
             R"({"handle":"kid","primary_name":{"first_name":"Tam","surname_list":["Holm"]},
                                           "parent_family_list":["fam"],"event_ref_list":["born"]})") +
      Create("events", R"({"handle":"born","type":"Birth","place":"town","note_list":["said"]})") +
      Create("notes", R"({"handle":"said","text":"At dawn"})") +
      Create("places", R"({"handle":"town","name":"Lund"})");
  std::string token_;
};

TEST_F(CardTest, ChangesHangUnderWhatTheyBelongTo) {
  EXPECT_EQ(Column(Show(family_), "parent"), "[null,0,1,2,3,3]"_json);
  EXPECT_EQ(Column(Show(family_), "needs")[4], "[0,1,2,3]"_json);
  EXPECT_EQ(Column(Show(family_ + Update("events", "E2", R"({"place":"town"})")), "parent")[5],
            nullptr)
      << "a shared place";
  Json cited = {{"cite", {{"source", "book"}}},
                {"operations", Create("events", "{}") + Create("sources", R"({"handle":"book"})")}};
  EXPECT_EQ(Column(Show(cited), "needs"), "[[1],[]]"_json);
  EXPECT_EQ(Column(Show(Create("people", R"({"handle":"kid","parent_family_list":["F1"]})") +
                        Update("families", "F1", R"({"child_ref_list":["kid"]})", "add")),
                   "needs"),
            "[[1],[]]"_json);
}

TEST_F(CardTest, LabelsFollowEditsAndTheFamilyIsDrawn) {
  Json card = Show(family_);
  EXPECT_EQ(card["changes"][1]["title"]["spans"],
            R"(["Add family: family of ",{"edit":"ed0"}])"_json);
  EXPECT_EQ(card["changes"][1]["details"][1],
            R"({"spans":["children: ",{"edit":"ed1"}," ",{"edit":"ed2"}],"mentions":[2]})"_json);
  EXPECT_EQ(card["families"][0]["children"][0]["changes"], "[1,2]"_json);

  Json cited = Show({{"cite", {{"source", "S1"}}}, {"operations", family_}});
  EXPECT_EQ(cited["changes"][1]["side_effects"][0]["mentions"], "[2]"_json)
      << "it goes with the child";

  Json wrens = Show(Update("families", "F1", R"({"child_ref_list":["I5"]})"))["families"][0];
  EXPECT_EQ(wrens["parents"][0]["mark"], "kept");
  EXPECT_EQ(wrens["children"][0]["mark"], "new");
  EXPECT_EQ(wrens["children"][1]["mark"], "removed");
}

TEST_F(CardTest, WhatIsLeftOutIsTakenOutOfWhatIsApplied) {
  Show(family_);
  ASSERT_THAT(Press(R"({"0":true,"1":true})", {{"ed0", " Veronika "}, {"ed1", ""}}), IsApplied());
  EXPECT_EQ(gramps().Get(kPerson, "mum")["primary_name"]["first_name"], "Veronika");
  EXPECT_EQ(gramps().Get(kFamily, "fam")["child_ref_list"], Json::array());
  EXPECT_EQ(gramps().Read().size(), Start().size() + 2);
}

TEST_F(CardTest, EditWhoseOnlyChangeWasLeftOutIsNotSent) {
  Show(Create("places", R"({"handle":"town"})") + Update("events", "E1", R"({"place":"town"})") +
       Create("notes", "{}"));
  EXPECT_THAT(Press(R"({"1":true})"), Ends("not_applied", "anything to write"));
  EXPECT_THAT(Press(R"({"1":true,"2":true})"), Ends("applied", "Applied 1 change."));
  EXPECT_EQ(gramps().Get(kEvent, "abel-born")["place"], "village");
}

TEST_F(CardTest, RenamedTagIsStillTheOneThatIsAttached) {
  Show(Create("tags", R"({"handle":"t","name":"Chek"})") +
       Update("people", "I5", R"({"tag_list":["Chek"]})", "add"));
  ASSERT_THAT(Press(R"({"0":true,"1":true})", {{"ed0", "Check"}}), IsApplied());
  EXPECT_EQ(gramps().Get(kTag, "t")["name"], "Check");
  EXPECT_EQ(gramps().Get(kPerson, "nora")["tag_list"], Json({"t"}));

  Show(Update("tags", "ToDo", R"({"name":"Latr"})") +
       Update("people", "I4", R"({"tag_list":["Latr"]})", "add"));
  ASSERT_THAT(Press(R"({"0":true,"1":true})", {{"ed0", "Later"}}), IsApplied());
  EXPECT_EQ(gramps().Get(kPerson, "lou")["tag_list"], Json({"todo"}));
}

TEST_F(CardTest, OnlyChangedTextsAreEditableAndUntouchedOnesNeverBlock) {
  const std::string story(600, 'x');
  Json card = Show(
      Update("people", "I5",
             R"({"primary_name":{"first_name":"Nora","surname_list":[{"surname":"Holme"}]}})") +
      Create("notes", Dump({{"text", story}})) + Create("events", R"({"description":""})"));
  EXPECT_EQ(card["changes"][0]["fields"],
            R"([{"key":"ed0","label":"Surname","value":"Holme","multiline":false}])"_json);
  EXPECT_THAT(
      Press(R"({"0":true,"1":true,"2":true})", {{"ed0", "Holmes"}, {"ed1", story}, {"ed2", ""}}),
      IsApplied());
  EXPECT_EQ(gramps().Get(kPerson, "nora")["primary_name"]["surname_list"][0]["surname"], "Holmes");
}

TEST_F(CardTest, BadChoicesLeaveTheTokenUsable) {
  Show(family_);
  EXPECT_THAT(Press(R"({"6":true})"), IsInvalid("0 to 5"));
  EXPECT_THAT(Press(R"({"1":true})"), IsInvalid("which is not ticked"));
  EXPECT_THAT(Press(R"({"0":false})"), Ends("not_applied", "No change is ticked"));
  EXPECT_THAT(Press(R"({"0":true})", {{"ed9", "x"}}), IsInvalid("no field"));
  for (const Json& bad : {Json(" "), Json("a\u0007"), Json(std::string(501, 'x')), Json(3)}) {
    EXPECT_THAT(Press(R"({"0":true})", {{"ed0", bad}}), IsInvalid("1 to 500"));
  }
  EXPECT_THAT(Press(R"({"0":true})"), IsApplied());
}

TEST_F(CardTest, SelectionMayNotDoWhatTheCardDidNotShow) {
  Show(Update("families", "F3", R"({"child_ref_list":["I5"]})", "add") + Delete("people", "I7"));
  EXPECT_THAT(Press(R"({"1":true})"), IsInvalid("family F3 would be deleted"));
  EXPECT_EQ(Changed(), "");
}

TEST_F(CardTest, TokenServesOnlyItsUserItsFrontEndAndItsHalfHour) {
  const Json set = Delete("notes", "N1");
  Show(set);
  server_.call.caller.set_user("someone else");
  EXPECT_EQ(Press(R"({"0":true})")["card_state"], "expired");
  server_.call.caller.set_user("ada");

  server_.call.client.set_shows_apps(false);
  catalog::ToolResult as_question;
  as_question.mutable_question()->set_state(token_);
  const catalog::ToolResult asked = server_.Confirm(set, as_question);
  EXPECT_TRUE(asked.has_question());
  server_.call.client.set_shows_apps(true);

  clock_.Sleep(absl::Minutes(31));
  EXPECT_THAT(Press(R"({"0":true})"), Ends("not_applied", "expired"));
  EXPECT_EQ(Changed(), "");
}

TEST_F(CardTest, UndoAndMergeHaveCardsToo) {
  Show(Merge("families", "F1", "F3"));
  Json merged = Press(R"({"0":true})");
  ASSERT_THAT(merged, IsApplied());
  EXPECT_FALSE(Show({{{"op", "undo"}, {"change_id", merged["change_id"]}}})["families"].empty());
  EXPECT_THAT(Press(R"({"0":true})"), IsApplied());
  EXPECT_EQ(Changed(), "");
}

}  // namespace
}  // namespace gramps_mcp::write_service
