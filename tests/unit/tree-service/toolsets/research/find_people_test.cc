#include "tests/unit/tree-service/toolsets/research/research_tree.h"

namespace gramps_mcp::tree_service::research {
namespace {

void Settlers(TreeBuilder& tree) {
  tree.Place("P1", "USA");
  tree.Place("P2", "FL", "P1");
  tree.Place("P3", "IL", "P1");
  tree.Place("P4", "Tampa", "P2").Append("alt_names", "Fort Brooke");
  tree.Place("P5", "Springfield", "P3").Set(R"({"place_type": "City"})"_json);
  tree.Place("P6", "Springfield", "P2");
  tree.Add(model::RecordType::kTag, "ToDo");
  tree.Man("I1", "Abel /Wren/")
      .Born("3 May 1820", "P4")
      .Died("1890", "P5")
      .Append("tag_list", "ToDo");
  tree.Woman("I2", "Ada /Quill/").Born("1825", "P5");
  tree.Woman("I3", "Margaret /Wren/").Born("1850", "P4").Died("1860");
  tree.Man("I4", "Tobias /Marlowe/").Born("about 1875", "P6");
  tree.Person("I5", "Robin /Tarn/").Event("Residence", "", "P2");
  tree.Family("F1", "I1", "I2", {"I3"}).Event("Marriage", "1845", "P5");
}

void VariedNames(TreeBuilder& tree) {
  tree.Man("joern", "Jörn /Küthe/");
  tree.Man("john", "John /Kuth/");
  tree.Man("julius", "Julius /Gauthier/");
  tree.Man("ivan", "Иван /Смирнов/");
  tree.Man("lewis", "").Set(R"({"primary_name":
      {"first_name": "Lewis", "surname_list": ["Stoll"], "nick": "Digger"}})"_json);
  tree.Man("stoll", "Stoll /Lewis/");
  tree.Woman("vera", "Vera /Holm/")
      .Append("alternate_names",
              R"({"first_name": "Vera", "surname_list": ["Lindqvist"], "private": true})"_json);
  tree.Man("pyotr", "").Set(R"({"primary_name": {"first_name": "Pyotr", "surname_list":
      ["Varenov", {"surname": "Olegovich", "origintype": "Patronymic", "primary": false}]}})"_json);
  tree.Man("oleg", "").Set(R"({"primary_name": {"first_name": "Oleg", "surname_list":
      ["Varenov", {"surname": "Ilyich", "origintype": "Patronymic", "primary": false}]}})"_json);
}

void MixedCalendars(TreeBuilder& tree) {
  tree.Man("after", "After /Kalend/").Born("25 Sep 1803");
  tree.Man("before", "Before /Kalend/").Born("23 Sep 1803");
  tree.Man("jules", "Jules /Kalend/").Born("ABT @#DJULIAN@ 1567");
  // The day number is that of 24 September 1803.
  tree.Man("vendel", "Vendel /Kalend/")
      .Event("Birth", "", "",
             R"({"date": {"calendar": 3, "dateval": [1, 1, 12, false], "sortval": 2379858}})"_json);
}

void PlacesWithinEachOther(TreeBuilder& tree) {
  tree.Place("upper", "Upperton", "lower");
  tree.Place("lower", "Netherby", "upper");
  tree.Woman("I1", "Daisy /Round/").Born("1800", "lower");
}

constexpr Example kSearches[] = {
    {"ExactNameWithParents", Settlers, R"({"name": "Margaret Wren"})",
     R"({"total": 1, "next": null, "note": null, "people": [
         {"id": "I3", "name": "Margaret Wren", "life": "1850–1860", "why": "Margaret, Wren",
          "parents": [{"id": "I1", "name": "Abel Wren", "life": "1820–1890"},
                      {"id": "I2", "name": "Ada Quill", "life": "born 1825"}]}]})"},
    {"MisspeltName", Settlers, R"({"name": "Tobais Marlow"})",
     R"j({"people": [{"id": "I4", "why": "Tobias for tobais (*), Marlowe for marlow (*)"}]})j"},
    {"CommonNickname", Settlers, R"({"name": "Peggy Wren"})", R"({"people": ["I3"]})"},
    {"MarriedName", Settlers, R"({"name": "Ada Wren"})",
     R"j({"people": [{"id": "I2", "why": "Ada, Wren (husband's surname)"}]})j"},
    {"OwnSurnameBeforeMarriedName", Settlers, R"({"name": "Wren"})",
     R"({"people": ["I1", "I3", "I2"]})"},
    {"UmlautDropped", VariedNames, R"({"name": "Jorn Kuthe", "limit": 1})",
     R"({"people": [{"id": "joern", "name": "Jörn Küthe"}]})"},
    {"UmlautSpeltOut", VariedNames, R"({"name": "Joern Kuethe", "limit": 1})",
     R"({"people": [{"id": "joern", "name": "Jörn Küthe"}]})"},
    {"NameThatSoundsAlike", VariedNames, R"({"name": "Julius Gotier"})",
     R"({"people": ["julius"]})"},
    {"NameInAnotherScript", VariedNames, R"({"name": "Ivan Smirnoff"})",
     R"({"people": [{"id": "ivan", "name": "Иван Смирнов"}]})"},
    {"RecordedNickname", VariedNames, R"({"name": "Digger"})",
     R"j({"people": [{"id": "lewis", "why": "Digger (nickname)"}]})j"},
    {"LastWordIsTheSurname", VariedNames, R"({"name": "Stoll Lewis"})",
     R"({"people": ["stoll", "lewis"]})"},
    {"WordBeforeACommaIsTheSurname", VariedNames, R"({"name": "Stoll, Lewis"})",
     R"({"people": ["lewis", "stoll"]})"},
    {"PatronymicStandsBeforeTheSurname", VariedNames, R"({"name": "Varenov"})",
     R"({"people": ["oleg", {"id": "pyotr", "name": "Pyotr Olegovich Varenov"}]})"},
    {"OtherName", VariedNames, R"({"name": "Lindqvist"})",
     R"j({"people": [{"id": "vera", "why": "Lindqvist (other name)"}]})j"},
    {"PrivateNameGivesNoHit", VariedNames, R"({"name": "Lindqvist"})", R"({"people": []})",
     kHidePrivate},
    {"PrivateNameGivesNoHitWithAPublicWord", VariedNames, R"({"name": "Vera Lindqvist"})",
     R"({"people": [{"id": "vera", "why": "Vera, nothing for lindqvist"}]})", kHidePrivate},
    {"PublicNameStillGivesAHit", VariedNames, R"({"name": "Vera Holm"})",
     R"({"people": [{"id": "vera", "name": "Vera Holm", "why": "Vera, Holm"}]})", kHidePrivate},

    {"PlaceIncludesThoseWithinAndTheUndatedComeLast", Settlers, R"({"place": "Florida"})",
     R"({"people": [{"id": "I1", "why": "Birth 3 May 1820 in Tampa, FL, USA"}, "I3", "I4",
                    {"id": "I5", "why": "Residence in FL, USA"}]})"},
    {"PlaceByItsOtherName", Settlers, R"({"place": "Fort Brooke"})", R"({"people": ["I1", "I3"]})"},
    {"AmbiguousPlaceGivesCandidates", Settlers, R"({"place": "Springfield"})",
     R"({"people": [], "note": "\"Springfield\" may mean 2 places. Call again with the id*",
         "candidates": [{"id": "P5", "name": "Springfield, IL, USA", "type": "City"}, "P6"]})"},
    {"MisspeltPlaceGivesCandidates", Settlers, R"({"place": "Tampo"})",
     R"({"people": [], "candidates": ["P4"]})"},
    {"PlaceById", Settlers, R"({"place": "P5"})", R"({"people": ["I2", "I1"]})"},
    {"PlaceWithItsRegion", Settlers, R"({"place": "Springfield, IL"})",
     R"({"people": ["I2", "I1"]})"},
    {"PlacesInALoop", PlacesWithinEachOther, R"({"place": "Upperton"})",
     R"({"people": [{"id": "I1", "why": "Birth 1800 in Netherby, Upperton"}]})"},
    {"CriteriaMustFitOneEvent", Settlers, R"({"place": "IL", "event": "Birth"})",
     R"({"people": ["I2"]})"},
    {"EventOfAFamilyByItsVerb", Settlers, R"({"event": "married"})",
     R"({"people": [{"id": "I1", "why": "Marriage 1845 in Springfield, IL, USA"}, "I2"]})"},
    {"YearsIncludeBothEnds", Settlers, R"({"event": "birth", "from": 1825, "to": 1850})",
     R"({"people": ["I2", "I3"]})"},
    {"CalendarsSortByTheDayMeant", MixedCalendars,
     R"({"event": "Birth", "from": 1803, "to": 1803})",
     R"({"people": ["before", {"id": "vendel", "why": "Birth 1 Vend*miaire* 12*"}, "after"]})"},
    {"CalendarIsShown", MixedCalendars, R"({"from": 1567, "to": 1567})",
     R"({"people": [{"id": "jules", "why": "Birth about 1567*Julian*"}]})"},
    {"CertainlyAliveBeforePossibly", Settlers, R"({"alive_in": 1885})",
     R"({"people": [{"id": "I1", "alive": "certain", "why": "alive in 1885"},
                    {"id": "I2", "alive": "possible", "why": "perhaps alive in 1885"}, "I4"]})"},
    {"BirthOfAChildShowsLife", Settlers, R"({"alive_in": 1848, "sex": "female"})",
     R"({"people": [{"id": "I2", "alive": "certain"}]})"},
    {"NobodyIsAliveAfterAHundredYears", Settlers, R"({"alive_in": 1930})", R"({"people": ["I4"]})"},
    {"Sex", Settlers, R"({"sex": "female"})",
     R"({"people": [{"id": "I2", "why": "female"}, "I3"]})"},
    {"UnknownSex", Settlers, R"({"sex": "unknown"})", R"({"people": ["I5"]})"},
    {"TagInAnyCase", Settlers, R"({"tag": "todo"})",
     R"({"people": [{"id": "I1", "why": "tagged todo"}]})"},

    {"NoSuchName", Settlers, R"({"name": "Xqzzyk Wvvrth"})",
     R"({"people": [], "total": 0, "next": null, "note": "*Xqzzyk Wvvrth*spelling*sound*"})"},
    {"NoSuchPlace", Settlers, R"({"place": "Atlantiszz"})",
     R"({"people": [], "total": 0, "next": null, "note": "*no place*Atlantiszz*"})"},
    {"NoSuchEventType", Settlers, R"({"event": "Coronation"})",
     R"({"people": [], "total": 0, "next": null,
         "note": "*Coronation*in use: Birth, Death, Marriage, Residence."})"},
    {"NobodyFitsAll", Settlers, R"({"name": "Wren", "from": 3000})",
     R"({"people": [], "total": 0, "next": null, "note": "Nobody matches*Wren*; from 3000."})"},
    {"NoCriteria", Settlers, "{}", R"({"error": "Give at least one of name*"})"},
    {"NameWithoutLetters", Settlers, R"({"name": "?!"})", R"({"error": "*no letters*"})"},
    {"YearsReversed", Settlers, R"({"from": 1900, "to": 1800})",
     R"({"error": "`from` is later than `to`."})"},
    {"MisspeltTag", Settlers, R"({"tag": "ToDoo"})", R"({"error": "*no tag \"ToDoo\".*ToDo*"})"},
    {"SexOutsideTheChoices", Settlers, R"({"sex": "F"})", R"({"error": "*female*"})"},
    {"LimitOfZero", Settlers, R"({"name": "Wren", "limit": 0})", R"({"error": "*limit*"})"},
    {"InventedCursor", Settlers, R"({"name": "Wren", "cursor": "next"})",
     R"({"error": "`cursor` must be*"})"},
};

class FindPeopleTest : public ExampleTest {};
TEST_P(FindPeopleTest, Answers) { ExpectAnswerOf("find_people"); }
INSTANTIATE_TEST_SUITE_P(Research, FindPeopleTest, testing::ValuesIn(kSearches), RowName());

TEST(FindPeoplePagesTest, AddUpToTheWholeListInItsOrder) {
  ResearchTree& tree = ResearchTree::Of(Settlers);
  for (Json arguments : R"([{"place": "FL", "event": "Birth"}, {"name": "Wren"}])"_json) {
    const Json whole = tree.Ask("find_people", arguments)["people"];
    EXPECT_EQ(whole.size(), 3);
    arguments["limit"] = 2;
    EXPECT_EQ(tree.AllPages("find_people", arguments, "people"), whole);
  }
}

}  // namespace
}  // namespace gramps_mcp::tree_service::research
