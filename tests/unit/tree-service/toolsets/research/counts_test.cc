// find_people by words, by anniversaries, and in groups.
#include "tests/unit/tree-service/toolsets/research/research_tree.h"

namespace gramps_mcp::tree_service::research {
namespace {

void Parish(TreeBuilder& tree) {
  tree.Place("P0", "Kent");
  tree.Place("P1", "Ostwick", "P0");
  tree.Man("I1", "Abel John /Wren/")
      .Born("27 Dec 1820", "P1")
      .Event("Death", "27 Dec 1880", "",
             R"({"attribute_list": [{"type": "Cause", "value": "Choléra"}]})"_json)
      .Event("Occupation", "", "", {{"description", "Master cooper"}});
  tree.Man("I2", "Sir Abel /WREN/")
      .Born("2 Jan 1829", "P1")
      .Died("2 Jan 1869")
      .Event("Cause Of Death", "", "", {{"description", "choléra"}})
      .Append("attribute_list", {{"type", "Occupation"}, {"value", "master Cooper"}});
  tree.Woman("I3", "Ann /Cooper/")
      .Event("Birth", "about 30 Dec 1790", "", {{"description", "Birth of Cooper, Ann"}})
      .Event("Residence", "29 Dec 1800", "", {{"description", "Cooperstown"}})
      .Died("before 1850");
  tree.Woman("I4", "Ada /Wren/").Born("between 1828 and 1832").Died("29 Feb 1832");
  tree.Person("I5", "Unknown /Unknown/");
  tree.Family("F1", "I1", "I3").Event("Marriage", "31 Dec 1841");
}

class CountsTest : public ExampleTest {};

TEST_P(CountsTest, Answers) { ExpectAnswerOf("find_people"); }

const Example kCounts[] = {
    {"WordsInEventsAndAttributesButNotNames", Parish, R"({"text": "coopers"})",
     R"({"people": [{"id": "I1", "why": "Occupation: Master cooper"}, "I2"]})"},
    {"WordsThatGoOn", Parish, R"({"text": "cooper*"})", R"({"people": ["I1", "I2", "I3"]})"},
    {"WordsWithoutAccents", Parish, R"({"text": "CHOLERA", "to": 1825})", R"({"people": ["I1"]})"},
    {"WordsOfOneFact", Parish, R"({"text": "cooper cholera"})", R"({"total": 0})"},
    {"NoWords", Parish, R"({"text": "?"})", R"({"error": "*no words*"})"},
    {"AnniversariesOverNewYear", Parish, R"({"anniversary": "12-27/01-02"})",
     R"({"people": [{"id": "I1", "why": "Birth*Death*Marriage*"}, {"id": "I3", "why": "Marriage 31 December 1841"}, "I2"]})"},
    {"AnniversaryOfAnotherEvent", Parish, R"({"anniversary": "12-29", "event": "Residence"})",
     R"({"people": ["I3"]})"},
    {"LeapDay", Parish, R"({"anniversary": "02-28/03-01"})", R"({"people": ["I4"]})"},
    {"DayFirst", Parish, R"({"anniversary": "27-12"})", R"({"error": "*a month and its day*"})"},
    {"Surnames", Parish, R"({"group_by": "surname"})",
     R"({"groups": [{"value": "Wren", "count": 3}, {"value": "Cooper", "count": 1, "lifespans": 0, "mean_lifespan": null}],
         "counted": 5, "without_value": 1, "total": 2})"},
    {"GivenNamesWithoutTitles", Parish, R"({"group_by": "given_name", "sex": "male"})",
     R"({"groups": [{"value": "Abel", "count": 2, "mean_lifespan": 50.0, "lifespans": 2}]})"},
    {"DecadesInOrderAndOnlyWhereSure", Parish, R"({"group_by": "birth_decade"})",
     R"({"groups": [{"value": "1790s", "count": 1}, {"value": "1820s", "count": 2}], "without_value": 2})"},
    {"Centuries", Parish, R"({"group_by": "death_century"})",
     R"({"groups": [{"value": "1800–1899", "count": 3}]})"},
    {"Places", Parish, R"({"group_by": "birth_place", "place": "Kent"})",
     R"({"groups": [{"value": "Ostwick, Kent", "count": 2}]})"},
    {"Occupations", Parish, R"({"group_by": "occupation"})", R"({"groups": [{"count": 2}]})"},
    {"Causes", Parish, R"({"group_by": "cause_of_death"})",
     R"({"groups": [{"value": "*holéra", "count": 2}]})"},
    {"Sexes", Parish, R"({"group_by": "sex", "limit": 2})",
     R"({"groups": [{"value": "female", "count": 2}, {"value": "male"}], "total": 3, "next": "2"})"},
};
INSTANTIATE_TEST_SUITE_P(All, CountsTest, testing::ValuesIn(kCounts), RowName());

}  // namespace

}  // namespace gramps_mcp::tree_service::research
