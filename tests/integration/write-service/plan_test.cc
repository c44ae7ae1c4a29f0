// What a set does to a real tree, and each way in which Gramps would let it do harm.
#include <fstream>

#include "absl/strings/str_replace.h"
#include "tests/integration/support/sets.h"
#include "tests/integration/support/write_test.h"

namespace gramps_mcp::write_service {
namespace {

using enum model::RecordType;
using PlanTest = WriteTest;

TEST_F(PlanTest, ChildWithNewFamilyIsLinkedOnceInWhateverOrderItIsGiven) {
  const Json birth = Create("events", R"({"handle":"e6","type":"Birth","date":"10 août 2010"})");
  const Json child = Create(
      "people",
      R"({"handle":"p7","gender":0,"event_ref_list":[{"ref":"e6"}],"parent_family_list":["f8"],
      "primary_name":{"first_name":"Ileana","surname_list":[{"surname":"Lenz"}]}})");
  const Json family = Create(
      "families", R"({"handle":"f8","father_handle":"otto","child_ref_list":[{"ref":"p7"}]})");
  const Json father = Update("people", "otto", R"({"family_list":["lone","f8"]})");
  EXPECT_EQ(SummaryOf(birth + child + family + father),
            R"(Apply these 4 change(s) to the tree empty?

1. Add event: Birth, 10 August 2010
2. Add person: Ileana Lenz
    - sex: female
    - events: Birth, 10 August 2010
    - parents: family of Otto Lenz
3. Add family: family of Otto Lenz
    - father: Otto Lenz (I7)
    - children: Ileana Lenz
4. Edit person: Otto Lenz (I7)
    - families: add family of Otto Lenz)");
  for (const Json& set : {birth + child + family + father, father + family + child + birth}) {
    gramps().Restore(Start());
    ASSERT_THAT(Apply(set), IsApplied());
    EXPECT_EQ(gramps().Get(kPerson, "otto")["family_list"], R"(["lone","f8"])"_json);
    EXPECT_EQ(gramps().Get(kPerson, "p7")["birth_ref_index"], 0);
    EXPECT_THAT(FaultsIn(gramps().Read()), IsEmpty());
  }
}

TEST_F(PlanTest, BaptismIsOneCallAndSoIsItsUndo) {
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
  Json link = gramps().Get(kFamily, "wrens")["child_ref_list"][1];
  EXPECT_NE(link["citation_list"], baptism["citation_list"]);
  for (const Json& cited : {link, baptism}) {
    EXPECT_EQ(gramps().Get(kCitation, json::Text(cited["citation_list"].at(0)))["page"],
              "folio 12");
  }
  EXPECT_EQ(gramps().Get(kPerson, "nora")["event_ref_list"][0]["role"], "Godparent");
  EXPECT_THAT(Undo(outcome), IsApplied());
  EXPECT_EQ(Changed(), "");
}

TEST_F(PlanTest, TwentyCreatesAreOneRequest) {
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
}

TEST_F(PlanTest, HarmfulInputIsInvalidAndNamesItsCause) {
  const std::pair<Json, const char*> cases[] = {
      {Update("notes", "N9", R"({"private":true})"), "no note with the handle or Gramps id \"N9\""},
      {Update("people", "I2", R"({"gramps_id":"I1"})"), "already belongs to person Abel Wren"},
      {Create("people", R"({"gramps_id":"I1"})"), "already belongs"},
      {Create("people", R"({"handle":"abel"})"), "already belongs"},
      {Create("tags", R"({"name":"ToDo"})"), "already belongs"},
      {Create("tags", "{}"), "needs a `name`"},
      {Create("events", R"({"place":"nowhere"})"), "place: this tree has no place"},
      {Create("events", R"({"place":"abel"})"), "is a person, and a place is needed"},
      {Create("events", R"({"place":"@home"})"), "no create in this set has `as`"},
      {Create("families", R"({"father_handle":"nobody"})"), "has no person"},
      {Create("families", R"({"child_ref_list":["I5","nora"]})"), "a child twice"},
      {Create("families", R"({"father_handle":"I5","mother_handle":"I5"})"), "both parents"},
      {Create("families", R"({"father_handle":"I7","child_ref_list":["I7"]})"),
       "their own ancestor"},
      {Create("families", R"({"mother_handle":"I4","child_ref_list":["I1"]})"),
       "their own ancestor"},
      {Update("families", "F1", R"({"mother_handle":"I4"})"), "their own ancestor"},
      {Update("places", "P1", R"({"placeref_list":["P2"]})"), "within itself"},
      {Create("notes", R"({"txet":"Seen"})"), "is no field of Note"},
      {Create("citations", R"({"page":"3"})"), "needs a `source_handle`"},
      {Update("people", "I5", R"({"family_list":["F2"]})"), "father_handle or mother_handle"},
      {Update("people", "I3", R"({"parent_family_list":[]})"), "child_ref_list"},
      {Create("people", R"({"parent_family_list":["F1"]})"), "child_ref_list"},
      {Create("people", R"({"gender":4})"), "gender: must be one of"},
      {Create("citations", R"({"source_handle":"S1","confidence":5})"), "confidence"},
      {Create("people", R"({"media_list":[{"ref":"O1","rect":[90,10,500]}]})"), "per cent"},
      {Create("events", R"({"date":{"newyear":[3,25],"dateval":[0,0,1850,false]}})"), "`newyear`"},
      {Create("places", R"({"lat":"north"})"), "is no latitude"},
      {Create("places", R"({"lat":"91"})"), "is no latitude"},
      {Create("places", R"({"long":"48,85"})"), "is no longitude"},
      {Create("notes", R"({"text":"a\u0000b"})"), "control character"},
      {Create("events", R"({"date":"7.4.1823"})"), "7 April or July 4"},
      {Create("events", R"({"date":{"dateval":[31,2,1850,false]}})"), "no day 31"},
      {Create("events", R"({"date":{"dateval":[1,14,1850,false]}})"), "no month 14"},
      {Create("events", R"({"date":{"modifier":4,"dateval":[0,0,1842,false]}})"), "two ends"},
      {Create("events", R"({"date":{"modifier":4,"dateval":[0,0,1860,false,0,0,1850,false]}})"),
       "ends before"},
      {Create("events", R"({"date":{"quality":3,"dateval":[0,0,1850,false]}})"), "`quality`"},
      {Create("events", R"({"date":{"modifier":11,"dateval":[0,0,1850,false]}})"), "`modifier`"},
      {Create("events", R"({"date":{"calendar":9,"dateval":[0,0,1850,false]}})"), "`calendar`"},
      {Create("events", R"({"date":{"text":"Whit week"}})"), "\"modifier\": 6"},
      {Update("people", "I1", R"({"gender":0})") + Delete("people", "abel"), "Join the two"},
      {Delete("notes", "N1") + Update("people", "I2", R"({"note_list":["N1"]})"),
       "deleted earlier"},
      {Merge("people", "I1", "abel"), "with itself"},
      {Merge("people", "I1", "I2"), "partners"},
      {Merge("people", "I1", "I3"), "parent and child"},
      {Merge("people", "I1", "I4"), "their own ancestor"},
      {Merge("places", "P2", "P1"), "within itself"},
      {Delete("notes", "../users/"), "has no note"},
  };
  for (const auto& [set, cause] : cases) EXPECT_THAT(Apply(set), IsInvalid(cause)) << set;
  EXPECT_EQ(Changed(), "");
}

TEST_F(PlanTest, BrokenRulesAreToolErrorsThatCostNoRequest) {
  ASSERT_THAT(SummaryOf(Delete("notes", "N1")), HasSubstr("Delete note"));
  server_.on_gramps = [](const gramps::GrampsRequest& request, const GrampsCall& pass) {
    ADD_FAILURE() << request.path;
    return pass();
  };
  const std::pair<Json, const char*> cases[] = {
      {Json::array(), "at least 1 item"},
      {Json::array_t(21, Create("notes", "{}")[0]), "at most 20"},
      {Create("media", "{}"), "Upload the file"},
      {Create("notes", R"({"_class":"Person"})"), "`_class`"},
      {Create("notes", R"({"backlinks":{}})"), "`backlinks`"},
      {Create("notes", R"({"handle":"a/b"})"), "slash"},
      {Create("notes", R"({"handle":"n"})") + Create("notes", R"({"handle":"n"})"), "same record"},
      {Update("notes", "N1", "{}"), "at least one field"},
      {Update("notes", "N1", R"({"handle":"other"})"), "`handle`"},
      {Update("notes", "N1", R"({"private":true})") + Delete("notes", "N1"), "same record"},
      {Delete("notes", std::string(51, 'x')), "1 to 50"},
      {Update("notes", "N1", "{}", "chanegs"), "Did you mean changes?"},
      {Merge("tags", "a", "b"), "cannot merge tags"},
      {R"([{"op":"undo","change_id":"x"}])"_json + Delete("notes", "N1"), "alone"},
  };
  for (const auto& [set, cause] : cases) EXPECT_THAT(Apply(set), Ends("tool error", cause)) << set;
}

TEST_F(PlanTest, UpdateKeepsWhatItDoesNotMention) {
  ASSERT_THAT(Apply(Update("people", "I1", R"({"primary_name":{"nick":"Abe"},"note_list":null})")),
              IsApplied());
  Contents expected = Start();
  expected[{kPerson, "abel"}]["primary_name"]["nick"] = "Abe";
  expected[{kPerson, "abel"}]["note_list"] = Json::array();
  EXPECT_EQ(Difference(expected, gramps().Read()), "");
}

TEST_F(PlanTest, RecordSentBackAsItWasReadChangesNothing) {
  for (const auto& [key, stored] : Start()) {
    Json record = gramps().Get(key.type, key.handle);
    for (const char* field : {"handle", "change", "_class"}) record.erase(field);
    EXPECT_THAT(Apply({{{"op", "update"},
                        {"type", model::NamesOf(key.type).plural},
                        {"handle", key.handle},
                        {"changes", record}}}),
                Ends("applied", "nothing had to be written"))
        << key.handle;
  }
}

TEST_F(PlanTest, UpdateKeepsWhatEarlierStepsChanged) {
  ASSERT_THAT(Apply(Create("families", R"({"handle":"second","father_handle":"I1"})") +
                    Delete("notes", "N1") +
                    Update("people", "I1",
                           R"({"gender":3,"family_list":["wrens"],"note_list":["remark"]})")),
              IsApplied());
  EXPECT_EQ(gramps().Get(kPerson, "abel")["family_list"], R"(["wrens","second"])"_json);
  EXPECT_THAT(FaultsIn(gramps().Read()), IsEmpty());
}

TEST_F(PlanTest, AddingWhatIsThereChangesNothingAndRemovingTakesOnlyThat) {
  EXPECT_THAT(
      Apply(Update("people", "I1", R"({"event_ref_list":["E1"],"note_list":["N1"]})", "add")),
      Ends("applied", "nothing had to be written"));
  ASSERT_THAT(Apply(Update("people", "I1", R"({"event_ref_list":[{"ref":"E1"}]})", "remove")),
              IsApplied());
  Json abel = gramps().Get(kPerson, "abel");
  EXPECT_EQ(abel["event_ref_list"].size(), 1);
  EXPECT_EQ(abel["birth_ref_index"], -1);
  EXPECT_EQ(abel["death_ref_index"], 0);
  EXPECT_THAT(SummaryOf(Update("people", "I1", R"({"tag_list":["ToDo"]})", "remove")),
              HasSubstr("nothing is removed"));
}

TEST_F(PlanTest, ValuesAreStoredAsGrampsNeedsThem) {
  ASSERT_THAT(
      Apply(
          Create(
              "events",
              R"({"handle":"a","type":{"_class":"EventType","string":"Burial"},"date":{"dateval":[11,2,1732,true]}})") +
          Create("events", R"({"handle":"b","type":"dEATH","date":{"text":"abt 1850"}})") +
          Create("events", R"({"handle":"c","type":"","date":{"modifier":6,"text":"Whit week"}})") +
          Create("notes", R"({"handle":"n","text":"Seen"})") +
          Create("places", R"({"handle":"p","name":"Lund","lat":55.7,"long":"13°11'36\"E"})") +
          Create("people", R"({"handle":"i","birth_ref_index":7,"event_ref_list":["a","b"]})")),
      IsApplied());
  EXPECT_EQ(gramps().Get(kEvent, "a")["type"], "Burial");
  EXPECT_EQ(gramps().Get(kEvent, "a")["date"]["sortval"], 2353712);
  EXPECT_EQ(gramps().Get(kEvent, "b")["type"], "Death");
  EXPECT_EQ(gramps().Get(kEvent, "b")["date"]["modifier"], 3);
  EXPECT_EQ(gramps().Get(kEvent, "c")["type"], "Unknown");
  EXPECT_EQ(gramps().Get(kNote, "n")["text"]["string"], "Seen");
  EXPECT_EQ(gramps().Get(kPlace, "p")["lat"], "55.7");
  EXPECT_EQ(gramps().Get(kPerson, "i")["birth_ref_index"], -1);
  EXPECT_EQ(gramps().Get(kPerson, "i")["death_ref_index"], 1);
}

TEST_F(PlanTest, NewTextKeepsOnlyTheStylesThatStillFit) {
  ASSERT_THAT(Apply(Update("notes", "N1", R"({"text":{"string":"Één molen","tags":[
      {"name":"bold","ranges":[[0,3]]},{"name":"italic","ranges":[[4,9]]}]}})")),
              IsApplied());
  ASSERT_THAT(Apply(Update("notes", "N1", R"({"text":{"string":"Één m."}})")), IsApplied());
  EXPECT_EQ(gramps().Get(kNote, "remark")["text"]["tags"],
            R"([{"name":"bold","ranges":[[0,3]],"value":null}])"_json);
}

TEST_F(PlanTest, EveryDateCaseSortsInGrampsAsExpected) {
  std::ifstream cases(TEST_DATA "/dates.jsonl");
  std::vector<Json> accepted;
  for (std::string line; std::getline(cases, line);) {
    if (Json date = Json::parse(line); date.contains("sortval")) accepted.push_back(date);
  }
  Json addresses = Json::array();
  for (Json& date : accepted) addresses.push_back({{"date", date["text"]}});
  ASSERT_THAT(Apply(Update("people", "I5", Dump({{"address_list", addresses}}))), IsApplied());
  Json stored = gramps().Get(kPerson, "nora")["address_list"];
  ASSERT_GT(stored.size(), 40);
  for (size_t i = 0; i < accepted.size(); ++i)
    EXPECT_EQ(stored[i]["date"]["sortval"], accepted[i]["sortval"]) << accepted[i];
}

TEST_F(PlanTest, NewCustomTypeIsAWarningAndThenTheTreesOwn) {
  const std::string name = "Baptisms É" + RandomHex(2);  // Gramps never forgets a custom type.
  Json outcome = Apply(Create("events", Dump({{"type", name}})));
  ASSERT_THAT(outcome, IsApplied());
  EXPECT_THAT(json::Text(outcome["warnings"][0]),
              HasSubstr("The nearest existing one is \"Baptism"));
  EXPECT_THAT(SummaryOf(Create(
                  "events", Dump({{"type", absl::StrReplaceAll(name, {{"É", "é"}, {"B", "b"}})}}))),
              AllOf(HasSubstr(name), Not(HasSubstr("Warning"))));
}

TEST_F(PlanTest, SummaryShowsEveryValueUncut) {
  const std::string story(3000, 'x');
  EXPECT_THAT(SummaryOf(Create("notes", Dump({{"text", story}}))), HasSubstr(story));
  EXPECT_THAT(SummaryOf(Create("places", R"({"name":"New York","title":"York"})")),
              HasSubstr("title: York"));
  EXPECT_THAT(
      SummaryOf(Update("events", "E2", R"({"date":"est between 1880 and 3 May 1890 Julian"})")),
      HasSubstr("date: 1890 → estimated between 1880 and 3 May 1890 (Julian)"));
  EXPECT_THAT(
      SummaryOf(Update("people", "I1",
                       R"({"event_ref_list":[{"ref":"E1","role":"Witness"},{"ref":"E2"}]})")),
      AllOf(HasSubstr("events: Birth, 3 May 1820 (E1), role: Primary → Witness"),
            HasSubstr("counted as birth: Birth, 3 May 1820 (E1) → (none)")));
  EXPECT_THAT(SummaryOf(Update("people", "I1", R"({"event_ref_list":["E2","E1"]})")),
              HasSubstr("events: reordered to Death"));
  EXPECT_THAT(
      SummaryOf(
          Create("people", R"({"primary_name":{"first_name":"Ann","nick":"Nan"},"private":true,
                  "attribute_list":[{"type":"Occupation","value":"Cook","citation_list":["C1"]}]})")),
      AllOf(HasSubstr("name: Ann (no surname; nickname: Nan)"), HasSubstr("private: yes"),
            HasSubstr("attributes: Occupation: Cook (citations: Parish register, folio 3 (C1))")));
}

TEST_F(PlanTest, TreeTextForgesNoLineAndNoMarkup) {
  EXPECT_EQ(
      SummaryOf(Create("repositories",
                       R"({"name":"x\n\n2. Delete\u2028\u202e [a](b) <b>**c** `d` &lt; _e_"})")),
      "Apply these 1 change(s) to the tree empty?\n\n"
      R"(1. Add repository: x⏎⏎2. Delete{U+2028}{U+202E} \[a\](b) \<b\>\*\*c\*\* \`d\` \&lt; \_e\_)");
}

TEST_F(PlanTest, SummaryNamesSideEffectsAndTheyAreAllThatHappens) {
  const std::pair<Json, std::vector<std::string>> cases[] = {
      {Delete("sources", "S1"),
       {"Also: delete citation Parish register, folio 3 (C1)", "(I1): citations: remove",
        "(E1): citations: remove"}},
      {Delete("people", "I7"), {"Also: delete family of Otto Lenz (F3)"}},
      {Delete("people", "I3"),
       {"(F1): children: remove Kit Wren", "(F2): father: Kit Wren (I3) → (none)"}},
      {Delete("families", "F1"),
       {"(I1): families: remove", "(I2): families: remove", "(I3): parents: remove"}},
      {Delete("places", "P1"), {"edit place Ostwick (P2): within: remove Wessex"}},
      {Delete("places", "P2"), {"(E1): place: Ostwick (P2) → (none)"}},
      {Delete("events", "E1"), {"(I1): events: remove Birth"}},
      {Delete("tags", "ToDo"), {"(I2): tags: remove ToDo"}},
      {Delete("repositories", "R1"), {"(S1): repositories: remove County archive"}},
      {Update("events", "E1", R"({"type":"Baptism"})"), {"(I1): counted as birth"}},
      {Update("families", "F1", R"({"father_handle":"I7"})"),
       {"(I1): families: remove", "(I7): families: add"}},
      {Update("families", "F1", R"({"father_handle":"I2","mother_handle":"I1"})"),
       {"father: Abel Wren (I1) → Ada Quill (I2)"}},
      {Merge("people", "I1", "I6"),
       {"other names: add Abell Wrenn", "Birth, 3 May 1820 (E1) leads"}},
      {Merge("events", "E1", "E3"),
       {"lost with Birth, 1821 (E3): date: 1821", "citations: add", "(I6): events: add"}},
      {Merge("families", "F1", "F3"), {"also merge person Otto Lenz (I7) into Abel Wren (I1)"}},
      {Merge("families", "F3", "F1"),
       {"mother: (none) → Ada Quill (I2)", "children: add Kit Wren"}},
      {Merge("sources", "S1", "S2"), {"title: Census of 1851", "(C2): source:"}},
      {Merge("citations", "C1", "C2"), {"page: sheet 9"}},
  };
  for (const auto& [set, lines] : cases) {
    SCOPED_TRACE(Dump(set));
    const catalog::ToolResult asked = server_.Propose(set);
    for (const std::string& line : lines)
      EXPECT_THAT(asked.question().message(), HasSubstr(line)) << asked.structured();
    const Json outcome = OutcomeIn(server_.Confirm(set, asked));
    EXPECT_THAT(outcome, IsApplied());
    EXPECT_THAT(FaultsIn(gramps().Read()), IsEmpty());
    EXPECT_THAT(Undo(outcome), IsApplied());
    ASSERT_EQ(Changed(), "");
  }
}

TEST_F(PlanTest, MergedPersonsMarriagesToOnePartnerBecomeOne) {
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

TEST_F(PlanTest, MergePreviewShowsWhatBecomesOfALinkThatBothHave) {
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

// Gramps spells some types in one way in records and in another in its table of numbers.
TEST_F(PlanTest, EveryBuiltInTypeIsKnownByBothItsNames) {
  Json names = gramps().Send("GET", "/types/default/");
  Json attributes = R"([{"type":"Father's Age"}])"_json;
  for (const Json& name : names["attribute_types"]) attributes.push_back({{"type", name}});
  Json outcome = Apply(Update("people", "I5", Dump({{"attribute_list", attributes}})) +
                       Create("events", R"({"handle":"e","type":"Bas Mitzvah"})"));
  ASSERT_THAT(outcome, IsApplied());
  EXPECT_EQ(outcome["warnings"], Json::array());
  attributes[0]["type"] = "Father Age";
  Json stored = gramps().Get(kPerson, "nora")["attribute_list"];
  for (size_t i = 0; i < attributes.size(); ++i)
    EXPECT_EQ(stored[i]["type"], attributes[i]["type"]);
  EXPECT_EQ(gramps().Read().at({kEvent, "e"})["type"]["string"], "");
}

TEST_F(PlanTest, ListEditsLeaveRecordsAsGrampsEditorsWould) {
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

// Gramps cleans up reference by reference, and misses some.
TEST_F(PlanTest, DeleteLeavesNoReferenceWhereverItStood) {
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
    EXPECT_THAT(FaultsIn(gramps().Read()), IsEmpty()) << removal;
    gramps().Restore(linked);
  }
}

TEST_F(PlanTest, OneSidedLinksAreMendedBeforeGrampsTripsOverThem) {
  Damage(kPerson, "abel", {{"family_list", Json::array()}});
  Damage(kPerson, "nora", {{"family_list", {"wrens"}}});
  Damage(kPerson, "twin", {{"family_list", {"wrens"}}});
  EXPECT_THAT(Apply(Delete("people", "I5")), IsApplied());
  EXPECT_EQ(gramps().Get(kFamily, "wrens")["mother_handle"], "ada");
  EXPECT_THAT(Apply(Update("families", "F1", R"({"father_handle":"I6"})")), IsApplied());
  EXPECT_THAT(FaultsIn(gramps().Read()), IsEmpty());
}

TEST_F(PlanTest, OldFaultsAreShownAndCanBeRepaired) {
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

TEST_F(PlanTest, StrayFieldIsReportedAndRemovedByNull) {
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

TEST_F(PlanTest, DryRunShowsAndWritesNothing) {
  Json outcome = Apply({{"operations", Create("events", "{}")}, {"dry_run", true}});
  EXPECT_THAT(outcome, Ends("not_applied", "dry run"));
  EXPECT_THAT(json::Text(outcome["summary"]), HasSubstr("1. Add event: Birth"));
  EXPECT_THAT(json::Text(outcome["warnings"][0]), HasSubstr("No type is given"));
  EXPECT_EQ(Changed(), "");
}

TEST_F(PlanTest, AccountThatCouldNotWriteOrRollBackIsRefusedBeforeAsking) {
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

TEST_F(PlanTest, UndoRefusesToLoseLaterWork) {
  const auto undo_after = [&](const Json& set, const std::function<void()>& later_work) {
    gramps().Restore(Start());
    const Json outcome = Apply(set);
    later_work();
    const Contents worked = gramps().Read();
    Json undone = Undo(outcome);
    EXPECT_EQ(Difference(worked, gramps().Read()), "");
    return undone;
  };
  EXPECT_THAT(undo_after(Update("events", "E2", R"({"description":"At home"})"),
                         [] {
                           gramps().Edit(kEvent, "abel-died",
                                         R"({"date":{"dateval":[0,0,1861,false]}})"_json);
                         }),
              IsInvalid("event Death, 1861 (E2) has been edited"));
  EXPECT_THAT(
      undo_after(
          Create("events", R"({"handle":"new"})"),
          [] { gramps().Edit(kPerson, "nora", R"({"event_ref_list":[{"ref":"new"}]})"_json); }),
      IsInvalid("Nora Holm (I5) has come to refer to"));
  EXPECT_THAT(undo_after(Update("people", "I1", R"({"note_list":[]})"),
                         [] { gramps().Send("DELETE", "/notes/remark"); }),
              IsInvalid("a note that has been deleted"));
  EXPECT_THAT(undo_after(Delete("people", "I5"),
                         [] { gramps().Edit(kPerson, "lou", {{"gramps_id", "I5"}}); }),
              IsInvalid("\"I5\" now belongs to person Lou Wren"));
  EXPECT_THAT(
      undo_after(
          Update("events", "E4", R"({"type":"Death"})"),
          [] { gramps().Edit(kPerson, "nora", R"({"event_ref_list":[{"ref":"wedding"}]})"_json); }),
      IsInvalid("birth or death of person Nora Holm"));
  EXPECT_THAT(undo_after(Delete("people", "I5"), [&] { clock_.Sleep(absl::Hours(24 * 91)); }),
              IsInvalid("90 days"));
}

TEST_F(PlanTest, UndoWorksOnceOnlyInItsTreeAndCanItselfBeUndone) {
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
