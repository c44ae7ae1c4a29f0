// The research tools on small trees with the traits that a GEDCOM import leaves.
#include "tests/unit/tree-service/toolsets/research/research_tree.h"

namespace gramps_mcp::tree_service::research {
namespace {

using model::RecordType;

Json AsText(const char* text) { return {{"date", {{"modifier", 6}, {"text", text}}}}; }

void FlatPlaces(TreeBuilder& tree) {
  for (int number = 1;
       const char* name : {"Millbrook, Tama County, Iowa, USA", "Elk Ford, Story County, IA, USA",
                           "Millbrook, Knox, Ohio, USA", ", , VA.", "Elk Ford, West Virginia, USA",
                           "Of, Ostwick, Sussex, England", "Ostwick", ", Saint-Odon, 35331, FRANCE",
                           "Lindenau,,,Frankreich", "Dodge, Iowa County, Wisconsin"}) {
    const std::string place = absl::StrCat("P", number);
    tree.Place(place, name);
    tree.Man(absl::StrCat("I", number), "Abel /Wren/")
        .Born(absl::StrCat(1800 + 10 * number), place);
    ++number;
  }
}

void MixedPlaces(TreeBuilder& tree) {
  tree.Place("P1", "United States");
  tree.Place("P2", "Iowa", "P1");
  tree.Place("P3", "Millbrook, Tama County, Iowa", "P2");
  tree.Place("P4", "Elk Ford, IA");
  tree.Man("I1", "Abel /Wren/").Born("1850", "P3").Event("Marriage", "1901", "P4").Died("1910");
  tree.Man("I2", "Kit /Wren/").Born("1880", "P4");
}

void RenamedTown(TreeBuilder& tree) {
  tree.Place("P1", "Germany");
  tree.Place("P2", "Poland");
  tree.Place("P3", "").Set(R"({"name": {"value": "Lipowiec", "date": "from 1946"},
      "alt_names": [{"value": "Lindenwerder", "date": "to 1945"}],
      "placeref_list": [{"ref": "P2", "date": "from 1946"}, {"ref": "P1", "date": "to 1945"}]})"_json);
  tree.Man("I1", "Abel /Wren/").Born("1890", "P3");
  tree.Man("I2", "Kit /Wren/").Born("1950", "P3");
}

void Royals(TreeBuilder& tree) {
  tree.Woman("I1", "Odila /Marsh/")
      .Event("Nobility Title", "", "", {{"description", "Reine de Wessex"}});
  tree.Woman("I2", "Odila /Holm/");
  tree.Man("I3", "Abraham /Quill/")
      .Event("Occupation", "", "", {{"description", "US President No. 3"}});
  tree.Man("I4", "Jonas Fitz Abel /Kestrel/");
  tree.Man("I5", "Odo /Marsh/ VI");
  tree.Man("I6", "Odo /Marsh/ VIII");
  tree.Man("I7", "Wm. /Lenz/");
  tree.Man("I8", "Piet /Vandeneikel/");
  tree.Man("I9", "Piet /Van den Berg/");
  tree.Man("J1", "Joost /Van den Eikel/");
  tree.Man("J2", "小明 /汪/");
  tree.Man("J3", "小明 /王/");
  tree.Woman("J4", "Inés /Ruiz Olmo/");
  tree.Man("J5", "Tobias Quentin /Stoll/");
}

constexpr Example kImportedSearches[] = {
    {"RegionByName", FlatPlaces, R"({"place": "Iowa, USA"})",
     R"({"people": ["I1", "I2"], "note": null})"},
    {"RegionByItsCode", FlatPlaces, R"({"place": "IA"})",
     R"({"people": ["I1", "I2"], "candidates": null})"},
    {"NamesakeRegionsAreCountedApart", FlatPlaces, R"({"place": "Iowa"})",
     R"({"total": 3, "note": "*2 places, and the people of all are given*", "candidates": [
         {"name": "Iowa, United States", "people": 2}, {"name": "Iowa County, Wisconsin", "people": 1}]})"},
    {"CountyIsNotItsNamesakeState", FlatPlaces, R"({"place": "Iowa County"})",
     R"({"people": ["I10"]})"},
    {"TownWithALevelLeftOut", FlatPlaces, R"({"place": "Millbrook, Iowa"})",
     R"({"people": ["I1"]})"},
    {"NamesakeTownsAreCounted", FlatPlaces, R"({"place": "Millbrook"})",
     R"({"people": [], "candidates": [{"id": "P1", "people": 1}, {"id": "P3", "people": 1}]})"},
    {"WestVirginiaIsNotInVirginia", FlatPlaces, R"({"place": "Virginia"})",
     R"({"people": [{"id": "I4", "why": "Birth 1840 in VA."}]})"},
    {"CountryThatIsOnlyImplied", FlatPlaces, R"({"place": "United States"})", R"({"total": 6})"},
    {"CountryInAnyLanguage", FlatPlaces, R"({"place": "Francia"})", R"({"people": ["I8", "I9"]})"},
    {"NameThatStopsShortIsMentioned", FlatPlaces, R"({"place": "England"})",
     R"j({"people": ["I6"], "note": "1 more person may belong here*Ostwick (P7)."})j"},
    {"HierarchyAndFlatNames", MixedPlaces, R"({"place": "Iowa", "event": "Birth"})",
     R"({"people": [{"id": "I1", "why": "Birth 1850 in Millbrook, Tama County, Iowa, United States"}, "I2"], "note": null})"},
    {"RegionByIdHasFlatNamesToo", MixedPlaces, R"({"place": "P2", "event": "Birth"})",
     R"({"people": ["I1", "I2"]})"},
    {"AliveButNotShownThere", MixedPlaces, R"({"place": "Elk Ford", "alive_in": 1880})",
     R"({"people": [{"id": "I2", "alive": "certain"},
         {"id": "I1", "alive": "possible", "why": "*; alive in 1880, but nothing shows them there then"}]})"},
    {"CountryOfTheTime", RenamedTown, R"({"place": "Germany"})",
     R"({"people": [{"id": "I1", "why": "Birth 1890 in Lindenwerder, Germany"}]})"},
    {"CountryOfLaterTimes", RenamedTown, R"({"place": "Poland"})",
     R"({"people": [{"id": "I2", "why": "Birth 1950 in Lipowiec, Poland"}]})"},
    {"TownUnderAnyOfItsNames", RenamedTown, R"({"place": "Lipowiec"})",
     R"({"people": ["I1", "I2"]})"},

    {"TitleHeldAsAnEvent", Royals, R"({"name": "Queen Odila"})",
     R"j({"people": [{"id": "I1", "why": "Reine (title), Odila"}]})j"},
    {"RankHeldAsAnOccupation", Royals, R"({"name": "President Quill"})", R"({"people": ["I3"]})"},
    {"PetForm", Royals, R"({"name": "Abe Quill"})", R"({"people": ["I3"]})"},
    {"InitialsAlone", Royals, R"({"name": "TQS"})", R"({"people": ["J5"]})"},
    {"NumeralsMatchExactly", Royals, R"({"name": "Odo VIII"})", R"({"people": ["I6"]})"},
    {"NumeralInWords", Royals, R"({"name": "Odo the 6th Marsh"})", R"({"people": ["I5"]})"},
    {"NumeralThatNobodyHas", Royals, R"({"name": "Odo VII"})",
     R"({"note": "*only partial matches. The best has no match for: vii."})"},
    {"RegisterAbbreviation", Royals, R"({"name": "William Lenz"})", R"({"people": ["I7"]})"},
    {"ParticlesWrittenApart", Royals, R"({"name": "Vandeneikel"})", R"({"people": ["I8", "J1"]})"},
    {"ParticlesWrittenTogether", Royals, R"({"name": "Piet van den Eikel"})",
     R"({"people": ["I8"]})"},
    {"CharactersBeforeTheirSound", Royals, R"({"name": "王小明"})", R"({"people": ["J3", "J2"]})"},
    {"CharactersByTheirSound", Royals, R"({"name": "Wang Xiaoming"})", R"({"total": 2})"},
    {"SurnamesInAnotherOrder", Royals, R"({"name": "Ines Olmo Ruiz"})",
     R"({"people": ["J4"], "note": null})"},
    {"PartialMatchSaysWhatFailed", Royals, R"({"name": "Zebedee Kestrel"})",
     R"({"people": [{"id": "I4", "why": "nothing for zebedee, Kestrel"}], "note": "*only partial matches*for: zebedee."})"},

    {"StillbirthEndsALife",
     [](TreeBuilder& tree) { tree.Man("I1", "/Wren/").Event("Stillbirth", "1880"); },
     R"({"alive_in": 1900})", R"({"people": []})"},
    {"StillbirthOfHerChildDoesNot",
     [](TreeBuilder& tree) {
       tree.Woman("I1", "Ada /Wren/").Born("1850").Event("Stillbirth", "1875");
     },
     R"({"alive_in": 1880})", R"({"people": ["I1"]})"},
    {"ShortEndOfARangeInText",
     [](TreeBuilder& tree) {
       tree.Man("I1", "Odo /Wren/").Event("Birth", "", "", AsText("1850-55"));
     },
     R"({"from": 1855})", R"({"people": ["I1"]})"},
    {"YearWithADigitMissingShowsNobody",
     [](TreeBuilder& tree) {
       for (const char* text : {"195?", "195-", "198_", "195.", ">1900", "1900-"})
         tree.Man(text, "Odo /Wren/").Event("Birth", "", "", AsText(text));
     },
     R"({"name": "Wren"})", R"({"people": []})", kHideLiving},
    {"YearsHeldAsTextCount",
     [](TreeBuilder& tree) {
       tree.Man("I1", "Odo /Wren/")
           .Event("Birth", "", "", AsText("1027/1028"))
           .Event("Death", "", "", AsText("abt 1087/88"));
     },
     R"({"alive_in": 1050})",
     R"({"people": [{"id": "I1", "alive": "certain", "life": "1027/1028–abt 1087/88"}]})"},
    {"YearsInOtherTextDoNot",
     [](TreeBuilder& tree) {
       tree.Man("I1", "Odo /Wren/").Event("Birth", "", "", AsText("not 1027"));
     },
     R"({"from": 1000})", R"({"people": []})"},
};

using ImportedSearchTest = ExampleTest;
TEST_P(ImportedSearchTest, Answers) { ExpectAnswerOf("find_people"); }
INSTANTIATE_TEST_SUITE_P(Research, ImportedSearchTest, testing::ValuesIn(kImportedSearches),
                         RowName());

void Couples(TreeBuilder& tree) {
  for (const char* id : {"h1", "h2", "h3", "h4"}) tree.Man(id, "Abel /Wren/");
  for (const char* id : {"w1", "w2", "w3", "w4", "mother"}) tree.Woman(id, "Ada /Quill/");
  tree.Family("F1", "h1", "w1")
      .Event("Marriage", "1900")
      .Event("Divorce", "", "", {{"description", "N"}});
  tree.Family("F2", "h2", "w2")
      .Event("Marriage", "1900")
      .Event("Divorce", "1903")
      .Event("Marriage", "1910");
  tree.Family("F3", "h3", "w3").Set({{"type", "Unmarried"}});
  tree.Family("F4", "h4", "w4").Event("Marriage", "1900").Event("Divorce", "1903");
  tree.Family("F5", "", "mother", {"w3", "w4"});
}

// Two brothers marry two sisters, and one of them has a child by the other's wife too.
void DoubleCousins(TreeBuilder& tree) {
  for (const char* id : {"g1", "g2", "b1", "b2", "c1", "c2", "c3"}) tree.Man(id, "Abel /Wren/");
  for (const char* id : {"m1", "m2", "s1", "s2"}) tree.Woman(id, "Ada /Quill/");
  tree.Family("F1", "g1", "m1", {"b1", "b2"});
  tree.Family("F2", "g2", "m2", {"s1", "s2"});
  tree.Family("F3", "b1", "s1", {"c1"});
  tree.Family("F4", "b2", "s2", {"c2"});
  tree.Family("F5", "b1", "s2", {"c3"});
}

constexpr Example kImportedKinships[] = {
    {"DivorceThatDidNotHappen", Couples, R"({"person1": "w1", "person2": "h1"})",
     R"({"relationship": "husband"})"},
    {"Remarriage", Couples, R"({"person1": "h2", "person2": "w2"})", R"({"relationship": "wife"})"},
    {"PartnersMother", Couples, R"({"person1": "h3", "person2": "mother"})",
     R"({"relationship": "partner's mother"})"},
    {"FormerWifesMother", Couples, R"({"person1": "h4", "person2": "mother"})",
     R"({"relationship": "former wife's mother"})"},
    {"DoubleFirstCousins", DoubleCousins, R"({"person1": "c1", "person2": "c2"})",
     R"j({"relationship": "double first cousin", "other_lines": [{"relationship": "first cousin", "through": ["*(g2)", "*(m2)"]}]})j"},
    {"ChildrenByTwoSisters", DoubleCousins, R"({"person1": "c1", "person2": "c3"})",
     R"({"summary": "*'s half-brother, and also their first cousin."})"},
    {"OneLineHasNoOthers", DoubleCousins, R"({"person1": "c1", "person2": "b2"})",
     R"({"relationship": "uncle", "other_lines": null})"},
};

using ImportedKinshipTest = ExampleTest;
TEST_P(ImportedKinshipTest, Answers) { ExpectAnswerOf("trace_kinship"); }
INSTANTIATE_TEST_SUITE_P(Research, ImportedKinshipTest, testing::ValuesIn(kImportedKinships),
                         RowName());

void CensusHousehold(TreeBuilder& tree) {
  tree.Note("N1", "Held him at the font.");
  tree.Add(RecordType::kEvent, "E1", {{"type", "Census"}, {"date", "1851"}});
  tree.Man("I2", "Otto /Lenz/");
  tree.Woman("I3", "Ada /Quill/");
  tree.Man("I1", "Abel /Wren/")
      .Event("Birth", "", "",
             {{"date", {{"dateval", {24, 5, 1819, false}}, {"text", "24 MAY 1819"}}}})
      .Event("Burial", "3 May 1890")
      .Died("1890")
      .Append("event_ref_list",
              R"({"ref": "E1", "attribute_list": [{"type": "Age", "value": "31"}]})"_json)
      .Append("person_ref_list", R"({"ref": "I2", "rel": "Godfather", "note_list": ["N1"]})"_json);
  tree.Family("F1", "I3", "", {"I1"});
}

constexpr Example kImportedDescriptions[] = {
    {"EventsInOrderWithAllThatASetCanWrite", CensusHousehold, R"({"id": "I1"})",
     R"j({"events": [{"type": "Birth", "date": "24 May 1819"}, {"type": "Census", "in_this_role": {"attributes": ["Age: 31"]}},
                    {"type": "Death"}, {"type": "Burial"}],
         "associations": [{"id": "I2", "as": "Godfather", "notes": ["Held him at the font. (N1)"]}]})j"},
    {"WomanInTheFathersPlace", CensusHousehold, R"({"id": "I1"})",
     R"({"parents": [{"id": "I3", "as": "mother"}]})"},
    {"DivorceThatDidNotHappen", Couples, R"({"id": "F1"})",
     R"({"events": [{"happened": null}, {"type": "Divorce", "happened": false}]})"},
};

using ImportedDescriptionTest = ExampleTest;
TEST_P(ImportedDescriptionTest, Answers) { ExpectAnswerOf("describe"); }
INSTANTIATE_TEST_SUITE_P(Research, ImportedDescriptionTest,
                         testing::ValuesIn(kImportedDescriptions), RowName());

constexpr const char* kOnlyDuplicates = R"({"checks": ["duplicates"]})";
constexpr const char* kOnlyDates = R"({"checks": ["dates"]})";
constexpr const char* kNothingFound = R"({"findings": []})";

void Children(TreeBuilder& tree, const char* one, const char* other, const char* born) {
  tree.Man("dad", "Otto /Lenz/");
  tree.Woman("mum", "Nora /Holm/");
  tree.Person("I1", one).Born(born);
  tree.Person("I2", other).Born(born);
  tree.Family("F1", "dad", "mum", {"I1", "I2"});
}

void BornOnOneDay(TreeBuilder& tree, const char* one, const char* other) {
  tree.Man("I1", one).Born("3 May 1820");
  tree.Man("I2", other).Born("3 May 1820");
}

constexpr Example kImportedChecks[] = {
    {"AbbreviatedDuplicate",
     [](TreeBuilder& tree) { BornOnOneDay(tree, "Wm /Wren/", "William /Wren/"); }, kOnlyDuplicates,
     R"({"findings": [{"ids": ["I1", "I2"]}]})"},
    {"DuplicateWithJoinedParticles",
     [](TreeBuilder& tree) { BornOnOneDay(tree, "Piet /Van den Eikel/", "Piet /Vandeneikel/"); },
     kOnlyDuplicates, R"({"findings": [{"ids": ["I1", "I2"]}]})"},
    {"ParticleIsNoSurname",
     [](TreeBuilder& tree) { BornOnOneDay(tree, "Piet /van der Sluys/", "Piet /van der Hoef/"); },
     kOnlyDuplicates, kNothingFound},
    {"PatronymicLinkIsNoSurname",
     [](TreeBuilder& tree) { BornOnOneDay(tree, "Rhun /ap Idwal/", "Rhun Wan ap /Cadog/"); },
     kOnlyDuplicates, kNothingFound},
    {"NumberedTwins",
     [](TreeBuilder& tree) {
       Children(tree, "Twin-Boy_1 /Lenz/", "Twin-Boy_2 /Lenz/", "3 May 1820");
     },
     kOnlyDuplicates, kNothingFound},
    {"TwinsWithOneFirstName",
     [](TreeBuilder& tree) {
       Children(tree, "Johann Georg /Lenz/", "Johann Michael /Lenz/", "3 May 1820");
     },
     kOnlyDuplicates, kNothingFound},
    {"SistersWithAlikeNames",
     [](TreeBuilder& tree) { Children(tree, "Anne /Lenz/", "Jane /Lenz/", ""); }, kOnlyDuplicates,
     kNothingFound},
    {"ChildEnteredTwice",
     [](TreeBuilder& tree) { Children(tree, "Anne /Lenz/", "Ann /Lenz/", "1820"); },
     kOnlyDuplicates, R"({"total": 1})"},
    {"CountiesWithAlikeNames",
     [](TreeBuilder& tree) {
       tree.Place("P1", "Warren County, Kentucky");
       tree.Place("P2", "Barren County, Kentucky");
     },
     kOnlyDuplicates, kNothingFound},
    {"GrandfatherAndGrandson",
     [](TreeBuilder& tree) {
       for (const char* id : {"I1", "I3"}) tree.Man(id, "Abel /Wren/").Died("3 May 1820");
       tree.Man("I2", "Kit /Holm/");
       tree.Family("F1", "I1", "", {"I2"});
       tree.Family("F2", "I2", "", {"I3"});
     },
     kOnlyDuplicates, kNothingFound},
    {"DoubledFather",
     [](TreeBuilder& tree) {
       for (const char* id : {"I1", "I2"}) tree.Man(id, "Abel /Wren/");
       tree.Man("I3", "Kit /Wren/");
       tree.Family("F1", "I1", "", {"I3"});
       tree.Family("F2", "I2", "", {"I3"});
     },
     kOnlyDuplicates,
     R"j({"findings": [{"ids": ["I1", "I2"], "evidence": ["*", "*birth parent of Kit Wren (I3)*"]}]})j"},
    {"PlaceWithinTheOtherAgrees",
     [](TreeBuilder& tree) {
       tree.Place("P1", "Wales");
       tree.Place("P2", "Afan, Glamorgan, Wales");
       tree.Man("I1", "Rhun /Idwal/").Born("1100", "P1");
       tree.Man("I2", "Rhun /Idwal/").Born("1100", "P2");
     },
     kOnlyDuplicates,
     R"({"findings": [{"evidence": ["*", "*", "for: the places of birth agree*"]}]})"},

    {"DivorceThatDidNotHappen", Couples, kOnlyDates,
     R"({"findings": [{"ids": ["F1", "F1-Divorce"], "message": "*did not happen."}]})"},
    {"StillbirthAfterTheMothersDeath",
     [](TreeBuilder& tree) {
       tree.Woman("I1", "Ada /Quill/").Died("1880");
       tree.Person("I2", "/Quill/").Event("Stillbirth", "1885");
       tree.Family("F1", "", "I1", {"I2"});
     },
     kOnlyDates,
     R"({"findings": [{"kind": "impossible", "message": "*5 years after the death of the mother*"}]})"},
    {"DeadWitness",
     [](TreeBuilder& tree) {
       tree.Add(RecordType::kEvent, "E1", {{"type", "Will"}, {"date", "1851"}});
       tree.Man("I1", "Abel /Wren/")
           .Died("1818")
           .Append("event_ref_list", {{"ref", "E1"}, {"role", "Witness"}});
     },
     kOnlyDates,
     R"({"findings": [{"kind": "impossible", "message": "*present at the event Will 33 years after dying."}]})"},
    {"FathersAgedFourAndNought",
     [](TreeBuilder& tree) {
       tree.Man("I1", "Abel /Wren/").Born("1768");
       tree.Man("I2", "Kit /Wren/").Born("1772");
       tree.Man("I3", "Otto /Lenz/").Born("1772");
       tree.Man("I4", "Odo /Lenz/").Born("1772");
       tree.Family("F1", "I1", "", {"I2"});
       tree.Family("F2", "I3", "", {"I4"});
     },
     kOnlyDates,
     R"({"findings": [{"kind": "impossible", "message": "*was 4 years old."}, {"kind": "impossible", "message": "*was less than a year old."}]})"},
    {"OneWrongDateIsOneFinding",
     [](TreeBuilder& tree) {
       tree.Man("I1", "Abel /Wren/").Born("120").Died("1890");
       tree.Man("I2", "Kit /Wren/").Born("1850");
       tree.Man("I3", "Odo /Wren/").Born("1852");
       tree.Family("F1", "I1", "", {"I2", "I3"});
     },
     kOnlyDates,
     R"j({"counts": {"dates": 1}, "findings": [{"message": "Birth, 120 (I1-Birth) of Abel Wren (I1) conflicts with other dates in 3 ways."}]})j"},
    {"TitlesInGivenNamesAreOneFinding",
     [](TreeBuilder& tree) {
       tree.Man("I1", "Sir Abel /Wren/");
       tree.Man("I2", "Capt. Kit /Wren/");
       tree.Man("I3", "Odo /Unknown/");
       tree.Man("I4", "Earl /van Holm/ Jr");
     },
     R"({"checks": ["names"]})",
     R"({"findings": [{"kind": "untidy", "ids": ["I1", "I2"], "message": "*a title in the given name*"}, {"ids": ["I3"], "message": "*placeholder*"}]})"},
    {"WhatImportsLeaveInPlaces",
     [](TreeBuilder& tree) {
       tree.Place("P1", "12 MAR 1850, Ostwick");
       tree.Place("P2", "Millbrook, Tama County, Iowa, 50010");
       tree.Place("P3", "Millbrook, Tama, IA");
     },
     R"({"checks": ["places"]})",
     R"({"findings": [{"kind": "duplicate", "check": "places", "ids": ["P2", "P3"]}, {"ids": ["P1"], "message": "*a date in its name."},
                      {"message": "Iowa is written in 2 ways."}]})"},
};

using ImportedCheckTest = ExampleTest;
TEST_P(ImportedCheckTest, Answers) { ExpectAnswerOf("check_tree"); }
INSTANTIATE_TEST_SUITE_P(Research, ImportedCheckTest, testing::ValuesIn(kImportedChecks),
                         RowName());

}  // namespace
}  // namespace gramps_mcp::tree_service::research
