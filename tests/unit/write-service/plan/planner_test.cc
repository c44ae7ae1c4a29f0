// Which sets the planner refuses, and what it would write for the others.
#include "absl/strings/str_join.h"
#include "tests/unit/write-service/support/memory_tree.h"

namespace gramps_mcp::write_service {
namespace {

constexpr SetCase kHarmfulSets[] = {
    {"UnknownTarget", R"(update notes N9 {"private":true})",
     R"(operations[0]: this tree has no note with the handle or Gramps id "N9". Look it up first)"},
    {"UnknownTag", "delete tags Later", R"(no tag with the handle or name "Later")"},
    {"PathAsHandle", "delete notes ../users/", "has no note"},
    {"IdTakenOnUpdate", R"(update people I2 {"gramps_id":"I1"})",
     "already belongs to person Abel Wren"},
    {"IdTakenOnCreate", R"(create people {"gramps_id":"I1"})", "already belongs"},
    {"HandleTaken", R"(create people {"handle":"hI1"})", "already belongs"},
    {"TagNameTaken", R"(create tags {"name":"ToDo"})", "already belongs"},
    {"NamelessTag", "create tags {}", "needs a `name`"},
    {"UnknownPlace", R"(create events {"place":"nowhere"})", "place: this tree has no place"},
    {"PersonAsPlace", R"(create events {"place":"hI1"})", "is a person, and a place is needed"},
    {"UnknownName", R"(create events {"place":"@home"})", "no create in this set has `as`"},
    {"UnknownFather", R"(create families {"father_handle":"nobody"})", "has no person"},
    {"UnknownCitedSource", R"(create events {} + cite {"source":"S9"})", "cite: source_handle: "},
    {"UpdateOfANewRecord", R"(create notes {} + update notes @0 {"private":true})",
     "Give its fields in that create"},
    {"ChildTwice", R"(create families {"child_ref_list":["I5","hI5"]})", "a child twice"},
    {"BothParents", R"(create families {"father_handle":"I5","mother_handle":"I5"})",
     "both parents"},
    {"OwnChild", R"(create families {"father_handle":"I7","child_ref_list":["I7"]})",
     "their own ancestor"},
    {"GrandfatherAsChild", R"(create families {"mother_handle":"I4","child_ref_list":["I1"]})",
     "their own ancestor"},
    {"GranddaughterAsMother", R"(update families F1 {"mother_handle":"I4"})", "their own ancestor"},
    {"PlaceWithinItself", R"(update places P1 {"placeref_list":["P2"]})", "within itself"},
    {"MisspeltField", R"(create notes {"txet":"Seen"})", "is no field of Note. Did you mean text?"},
    {"CitationWithoutSource", R"(create citations {"page":"3"})", "needs a `source_handle`"},
    {"JoiningFromThePersonsSide", R"(update people I5 {"family_list":["F2"]})",
     "father_handle or mother_handle"},
    {"LeavingFromThePersonsSide", R"(update people I3 {"parent_family_list":[]})",
     "child_ref_list"},
    {"NewChildFromThePersonsSide", R"(create people {"parent_family_list":["F1"]})",
     "child_ref_list"},
    {"UnknownGender", R"(create people {"gender":4})", "gender: must be one of"},
    {"ConfidenceTooHigh", R"(create citations {"source_handle":"S1","confidence":5})",
     "confidence"},
    {"FlagInWords", R"(create notes {"private":"yes"})", "private: must be true or false"},
    {"ValueForAList", R"(create people {"note_list":"N1"})", "note_list: must be a list"},
    {"AddToASingleValue", R"(update events E1 add {"place":"P1"})", "add.place: is no list"},
    {"LinkWithoutRef", R"(create people {"event_ref_list":[{"role":"Witness"}]})",
     "event_ref_list[0]: needs a `ref`"},
    {"BadRegion", R"(create people {"media_list":[{"ref":"O1","rect":[90,10,500]}]})", "per cent"},
    {"LatitudeInWords", R"(create places {"lat":"north"})", "is no latitude"},
    {"LatitudeBeyondThePole", R"(create places {"lat":"91"})", "is no latitude"},
    {"LongitudeWithComma", R"(create places {"long":"48,85"})", "is no longitude"},
    {"ControlCharacter", R"(create notes {"text":"a\u0000b"})", "control character"},
    {"AmbiguousDate", R"(create events {"date":"7.4.1823"})", "7 April or July 4"},
    {"NewYearAsList", R"(create events {"date":{"newyear":[3,25],"dateval":[0,0,1850,false]}})",
     "`newyear`"},
    {"NoSuchDay", R"(create events {"date":{"dateval":[31,2,1850,false]}})", "no day 31"},
    {"NoSuchMonth", R"(create events {"date":{"dateval":[1,14,1850,false]}})", "no month 14"},
    {"RangeWithOneEnd", R"(create events {"date":{"modifier":4,"dateval":[0,0,1842,false]}})",
     "two ends"},
    {"BackwardRange",
     R"(create events {"date":{"modifier":4,"dateval":[0,0,1860,false,0,0,1850,false]}})",
     "ends before"},
    {"UnknownQuality", R"(create events {"date":{"quality":3,"dateval":[0,0,1850,false]}})",
     "`quality`"},
    {"UnknownModifier", R"(create events {"date":{"modifier":11,"dateval":[0,0,1850,false]}})",
     "`modifier`"},
    {"UnknownCalendar", R"(create events {"date":{"calendar":9,"dateval":[0,0,1850,false]}})",
     "`calendar`"},
    {"DateInFreeText", R"(create events {"date":{"text":"Whit week"}})", R"("modifier": 6)"},
    {"OneRecordByTwoNames", R"(update people I1 {"gender":0} + delete people hI1)", "Join the two"},
    {"LinkToADeletedRecord", R"(delete notes N1 + update people I2 {"note_list":["N1"]})",
     "deleted earlier"},
    {"UpdateAfterCascade", R"(delete sources S1 + update citations C1 {"page":"4"})",
     "deleted earlier"},
    {"MergeWithItself", "merge people I1 hI1", "with itself"},
    {"MergeOfPartners", "merge people I1 I2", "partners"},
    {"MergeOfParentAndChild", "merge people I1 I3", "parent and child"},
    {"MergeWithGrandchild", "merge people I1 I4", "their own ancestor"},
    {"MergeWithEnclosingPlace", "merge places P2 P1", "within itself"},
    {"MergeOfADeletedRecord", "merge events E1 E3 + delete events E3", "no longer exists by then"},
};

using HarmfulSetTest = SetTable;
TEST_P(HarmfulSetTest, IsInvalidAndNamesItsCause) {
  static MemoryTree tree(WrenFamily());
  const absl::Status status = tree.Plan(GetParam().script).status();
  EXPECT_TRUE(absl::IsInvalidArgument(status)) << status;
  ExpectLines(std::string(status.message()), GetParam().expected);
}
INSTANTIATE_SET_TABLE(HarmfulSetTest, kHarmfulSets);

constexpr SetCase kWrittenValues[] = {
    {"TypeInAnyCase", R"(update events E4 {"type":"bURIAL"})",
     R"({"events/hE4/type":{"_class":"EventType","value":19,"string":""}})"},
    {"EmptyTypeIsUnknown", R"(update events E4 {"type":""})", R"({"events/hE4/type/value":-1})"},
    {"CustomType", R"(update events E4 {"type":" Banns "})",
     R"({"events/hE4/type/value":0,"events/hE4/type/string":"Banns"})"},
    {"DateInWords", R"(update events E2 {"date":"abt 12 March 1850"})",
     R"({"events/hE2/date/dateval":[12,3,1850,false],"events/hE2/date/modifier":3})"},
    {"DualDateIsJulian", R"(update events E2 {"date":{"dateval":[11,2,1732,true]}})",
     R"({"events/hE2/date/calendar":1})"},
    {"NumberAsText", R"(update places P1 {"lat":55.7})", R"({"places/hP1/lat":"55.7"})"},
    {"ChoiceByName", R"(update people I5 {"gender":"Male"})", R"({"people/hI5/gender":1})"},
    {"NewerFieldPassesThrough", R"(update notes N1 {"newer_field":[1]})",
     R"({"notes/hN1/newer_field":[1]})"},
    {"ThumbIsIgnored", R"(update media O1 {"thumb":"x","desc":"Scan"})",
     R"({"media/hO1/thumb":null,"media/hO1/desc":"Scan"})"},
    {"ObjectsMergeAndNullClears",
     R"(update people I1 {"primary_name":{"nick":"Abe"},"note_list":null})",
     R"({"people/hI1/primary_name/first_name":"Abel","people/hI1/primary_name/nick":"Abe","people/hI1/note_list":[]})"},
    {"EmptyIdKeepsTheOld", R"(update notes N1 {"gramps_id":"","private":true})",
     R"({"notes/hN1/gramps_id":"N1"})"},
    {"OnlyTheFirstSurnameIsPrimary",
     R"(update people I5 {"primary_name":{"surname_list":["A","B"]}})",
     R"({"people/hI5/primary_name/surname_list/0/primary":true,"people/hI5/primary_name/surname_list/1/primary":false})"},
    {"FamilyHasTheFamilyRole", R"(update families F3 add {"event_ref_list":["E4"]})",
     R"({"families/hF3/event_ref_list/0/role/value":8})"},
    {"IndexesFollowTheEvents",
     R"(create people {"handle":"p","birth_ref_index":7,"event_ref_list":["E4","E2"]})",
     R"({"people/p/birth_ref_index":-1,"people/p/death_ref_index":1})"},
    {"WitnessIsNotBorn",
     R"(update people I5 add {"event_ref_list":[{"ref":"E1","role":"Witness"}]})",
     R"({"people/hI5/birth_ref_index":-1,"people/hI5/event_ref_list/0/ref":"hE1"})"},
    {"NewFamilyIsListedByItsMembers",
     R"(create families {"handle":"f","father_handle":"I1","child_ref_list":["I5"]})",
     R"({"people/hI1/family_list":["hF1","f"],"people/hI5/parent_family_list":["f"]})"},
    {"LinkGivenOnBothSidesIsStoredOnce",
     R"(update people I7 {"family_list":["F3","@1"]} + create families {"handle":"f","father_handle":"I7"})",
     R"({"people/hI7/family_list":["hF3","f"]})"},
    {"NewRecordByItsOwnId",
     R"(create places {"handle":"p","gramps_id":"P9"} + update events E2 {"place":"P9"})",
     R"({"events/hE2/place":"p"})"},
    {"DeletedEventMovesTheIndexes", "delete events E1",
     R"({"people/hI1/birth_ref_index":-1,"people/hI1/death_ref_index":0})"},
    {"DeletedSourceTakesItsCitations", "delete sources S1",
     R"({"citations/hC1":null,"events/hE1/citation_list":[]})"},
    {"MergeKeepsTheOtherNameAndId", "merge people I1 I6",
     R"({"people/hI6":null,"people/hI1/alternate_names/0/first_name":"Abell","people/hI1/attribute_list/0/value":"I6"})"},
    {"MergeGainsAMissingBirth", "merge people I7 I6", R"({"people/hI7/birth_ref_index":0})"},
    {"MergeRepointsReferences", "merge citations C1 C2", R"({"events/hE3/citation_list":["hC1"]})"},
};

using WrittenValueTest = SetTable;
TEST_P(WrittenValueTest, IsAsGrampsStoresIt) {
  MemoryTree tree(WrenFamily());
  tree.Apply(GetParam().script);
  ExpectValues(tree, GetParam().expected);
}
INSTANTIATE_SET_TABLE(WrittenValueTest, kWrittenValues);

constexpr SetCase kSteps[] = {
    {"CreatesAreOneRequest", R"(create people {} + create families {"father_handle":"@0"})",
     "KIND_CREATE /objects/"},
    {"UpdateSplitsTheCreates",
     R"(create notes {} + update notes N1 {"private":true} + create notes {})",
     "KIND_CREATE /objects/; KIND_UPDATE /notes/hN1; KIND_CREATE /objects/"},
    {"SameValueIsNotSent", R"(update people I1 {"gender":1})", ""},
    {"AddingWhatIsThereIsNotSent",
     R"(update people I1 add {"event_ref_list":["E1"],"note_list":["N1"]})", ""},
    {"RemovalThatADeleteDidIsNotSent",
     R"(delete events E2 + update people I1 remove {"event_ref_list":["E2"]})",
     "KIND_DELETE /events/hE2"},
    {"CascadedDeleteIsNotSent", "delete sources S1 + delete citations C1",
     "KIND_DELETE /sources/hS1"},
    {"LinkThatGrampsWouldLeaveGoesFirst", "delete places P1",
     "KIND_UPDATE /places/hP2; KIND_DELETE /places/hP1"},
    {"ParentsAreMergedFirst", "merge families F1 F3",
     "KIND_MERGE /people/hI1/merge/hI7; KIND_MERGE /families/hF1/merge/hF3"},
};

std::string RequestsOf(const v1::Plan& plan) {
  return absl::StrJoin(plan.steps(), "; ", [](std::string* out, const v1::Step& step) {
    absl::StrAppend(out, v1::Step::Kind_Name(step.kind()), " ", step.path());
  });
}

using StepsTest = SetTable;
TEST_P(StepsTest, AreTheFewestThatKeepTheTreeSound) {
  static MemoryTree tree(WrenFamily());
  EXPECT_EQ(RequestsOf(Must(tree.Plan(GetParam().script))), GetParam().expected);
}
INSTANTIATE_SET_TABLE(StepsTest, kSteps);

class PlannerTest : public testing::Test {
 protected:
  std::string Refusal(std::string_view script) {
    return std::string(tree_.Plan(script).status().message());
  }
  std::string Digest(std::string_view script, const std::string& seed = "") {
    return DigestOf(Must(tree_.Plan(script, {.seed = seed})));
  }

  MemoryTree tree_{WrenFamily()};
};

TEST_F(PlannerTest, CiteGivesEachEventAndChildLinkItsOwnCitation) {
  tree_.Apply(
      R"(create events {"handle":"e"} + update families F3 add {"child_ref_list":["I5"]} + cite {"source":"S1","page":"12","confidence":3})");
  const std::string of_event = json::Text(tree_.At("events/e/citation_list/0"));
  const std::string of_link = json::Text(tree_.At("families/hF3/child_ref_list/0/citation_list/0"));
  EXPECT_NE(of_event, of_link);
  for (const std::string& handle : {of_event, of_link}) {
    Json citation = tree_.At("citations/" + handle);
    EXPECT_EQ(Dump({citation["source_handle"], citation["page"], citation["confidence"]}),
              R"(["hS1","12",3])");
  }
}

TEST_F(PlannerTest, SharedIdAsksForAHandle) {
  tree_.Edit("people/hI5/gramps_id") = "I4";
  EXPECT_EQ(Refusal("delete people I4"),
            R"(operations[0]: 2 people share the id "I4". Use one of their handles: hI4, hI5.)");
}

TEST_F(PlannerTest, FailedReadIsNotBlamedOnTheSet) {
  tree_.failure = absl::UnavailableError("Gramps is down.");
  EXPECT_EQ(tree_.Plan("delete people I4").status(), tree_.failure);
}

TEST_F(PlannerTest, StrayFieldMustBeClearedFirst) {
  tree_.Edit("people/hI5/relationship") = "aunt";
  ExpectLines(Refusal(R"(update people I5 {"gender":2})"), R"(stray field "relationship")");
  EXPECT_EQ(RequestsOf(Must(tree_.Plan(R"(update people I5 {"relationship":null})"))),
            "KIND_UPDATE /people/hI5");
}

TEST_F(PlannerTest, ThumbIsNoStrayField) {
  tree_.Edit("media/hO1/thumb") = nullptr;
  EXPECT_EQ(Refusal(R"(update media O1 {"desc":"Scan"})"), "");
}

TEST_F(PlannerTest, OneSidedLinkIsRepairedBeforeADelete) {
  tree_.Edit("people/hI5/family_list").push_back("hF1");
  EXPECT_EQ(RequestsOf(Must(tree_.Plan("delete people I5"))),
            "KIND_UPDATE /people/hI5; KIND_DELETE /people/hI5");
}

TEST_F(PlannerTest, DanglingLinkDoesNotBlockOtherEdits) {
  tree_.Edit("events/hE4/place") = "gone";
  tree_.Apply(R"(update events E4 {"description":"Rainy"})");
  ExpectValues(tree_, R"({"events/hE4/description":"Rainy","events/hE4/place":"gone"})");
}

TEST_F(PlannerTest, DigestFollowsTheSeedAndTheRecordsRead) {
  constexpr std::string_view kSet = R"(create notes {} + update people I5 {"gender":2})";
  const std::string digest = Digest(kSet);
  EXPECT_NE(Digest(kSet, "another seed"), digest);
  tree_.Edit("people/hI5/change") = 99;
  tree_.Edit("people/hI4/private") = true;
  EXPECT_EQ(Digest(kSet), digest);
  tree_.Edit("people/hI5/private") = true;
  EXPECT_NE(Digest(kSet), digest);
}

}  // namespace
}  // namespace gramps_mcp::write_service
