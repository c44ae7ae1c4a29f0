// A real Gramps stores each kind of value as the planner means it.
#include <fstream>

#include "absl/strings/str_replace.h"
#include "tests/integration/support/sets.h"
#include "tests/integration/support/write_test.h"

namespace gramps_mcp::write_service {
namespace {

using enum model::RecordType;
using ValuesTest = WriteTest;

TEST_F(ValuesTest, UpdateKeepsWhatItDoesNotMention) {
  ASSERT_THAT(Apply(Update("people", "I1", R"({"primary_name":{"nick":"Abe"},"note_list":null})")),
              IsApplied());
  Contents expected = Start();
  expected[{kPerson, "abel"}]["primary_name"]["nick"] = "Abe";
  expected[{kPerson, "abel"}]["note_list"] = Json::array();
  EXPECT_EQ(Difference(expected, gramps().Read()), "");
}

TEST_F(ValuesTest, RecordSentBackAsItWasReadChangesNothing) {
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

TEST_F(ValuesTest, ValuesAreStoredAsGrampsNeedsThem) {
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

TEST_F(ValuesTest, NewTextKeepsOnlyTheStylesThatStillFit) {
  ASSERT_THAT(Apply(Update("notes", "N1", R"({"text":{"string":"Één molen","tags":[
      {"name":"bold","ranges":[[0,3]]},{"name":"italic","ranges":[[4,9]]}]}})")),
              IsApplied());
  ASSERT_THAT(Apply(Update("notes", "N1", R"({"text":{"string":"Één m."}})")), IsApplied());
  EXPECT_EQ(gramps().Get(kNote, "remark")["text"]["tags"],
            R"([{"name":"bold","ranges":[[0,3]],"value":null}])"_json);
}

TEST_F(ValuesTest, EveryDateCaseSortsInGrampsAsExpected) {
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

TEST_F(ValuesTest, NewCustomTypeIsAWarningAndThenTheTreesOwn) {
  const std::string name = "Baptisms É" + RandomHex(2);  // Gramps never forgets a custom type.
  Json outcome = Apply(Create("events", Dump({{"type", name}})));
  ASSERT_THAT(outcome, IsApplied());
  EXPECT_THAT(json::Text(outcome["warnings"][0]),
              HasSubstr("The nearest existing one is \"Baptism"));
  EXPECT_THAT(SummaryOf(Create(
                  "events", Dump({{"type", absl::StrReplaceAll(name, {{"É", "é"}, {"B", "b"}})}}))),
              AllOf(HasSubstr(name), Not(HasSubstr("Warning"))));
}

// Gramps spells some types in one way in records and in another in its table of numbers.
TEST_F(ValuesTest, EveryBuiltInTypeIsKnownByBothItsNames) {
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

}  // namespace
}  // namespace gramps_mcp::write_service
