#include "tests/unit/tree-service/toolsets/research/research_tree.h"

namespace gramps_mcp::tree_service::research {
namespace {

constexpr const char* kDatesCheck = R"({"checks": ["dates"]})";
constexpr const char* kLinksCheck = R"({"checks": ["links"]})";
constexpr const char* kDuplicatesCheck = R"({"checks": ["duplicates"]})";
constexpr const char* kNoFindings = R"({"findings": [], "total": 0})";

TreeBuilder::Entry AddAbel(TreeBuilder& tree) { return tree.Man("I1", "Abel /Wren/"); }
TreeBuilder::Entry AddAda(TreeBuilder& tree) { return tree.Woman("I2", "Ada /Quill/"); }

// Makes Ida, born on that date, the child of Abel and Ada, or of whichever is in the tree.
void AddIda(TreeBuilder& tree, const std::string& born, const Json& link = "I3") {
  tree.Woman("I3", "Ida /Wren/").Born(born);
  tree.Family("F1", "I1", "I2", {link});
}

// Three generations: I1, his parents I2 and I3, and I2's father I4. I5 is unrelated.
void PatchyPedigree(TreeBuilder& tree) {
  tree.Place("P1", "Ostwick");
  tree.Source("S1", "Register");
  tree.Citation("C1", "S1");
  const Json cited = R"({"citation_list": ["C1"]})"_json;
  tree.Man("I1", "Abel /Wren/").Event("Occupation", "1870").Event("Birth", "1850", "P1", cited);
  tree.Man("I2", "Bram /Wren/").Born("1820", "P1").Event("Death", "1880", "", cited).Set(cited);
  tree.Woman("I3", "Cora")
      .Append("event_ref_list", R"({"ref": "I2-Birth", "role": "Witness"})"_json);
  tree.Man("I4", "Dirk /Wren/")
      .Event("Birth", "1790", "P1", cited)
      .Event("Death", "1860", "", cited);
  tree.Man("I5", "Emil /Tarn/").Born("1900").Died("1899");
  tree.Family("F1", "I2", "I3", {"I1"}).Event("Marriage");
  tree.Family("F2", "I4", "", {"I2"});
}

void TwoVeras(TreeBuilder& tree) {
  for (const char* id : {"I1", "I2"}) {
    tree.Woman(id, "Vera /Holm/")
        .Born("9 February 1850")
        .Died("1 July 1920")
        .Append("alternate_names",
                R"({"first_name": "Vera", "surname_list": ["Lindqvist"], "private": true})"_json);
  }
}

constexpr Example kChecks[] = {
    {"DeathBeforeBirth", [](TreeBuilder& tree) { AddAbel(tree).Born("1850").Died("1840"); },
     kDatesCheck,
     R"j({"counts": {"dates": 1}, "checked": "dates of 1 person", "findings": [
          {"check": "dates", "kind": "impossible", "ids": ["I1", "I1-Death", "I1-Birth"],
           "message": "Abel Wren (I1) has the event Death 10 years before being born.",
           "evidence": ["Abel Wren: Death, 1840 (I1-Death)", "Abel Wren: Birth, 1850 (I1-Birth)"],
           "next_step": "Check both dates; one may be a namesake's."}]})j"},
    {"VagueDatesThatMayAgree",
     [](TreeBuilder& tree) { AddAbel(tree).Born("about 1850").Died("1847"); }, kDatesCheck,
     kNoFindings},
    {"CensusAfterDeath",
     [](TreeBuilder& tree) { AddAbel(tree).Died("1840").Event("Census", "1851"); }, kDatesCheck,
     R"({"findings": [{"kind": "impossible", "message": "* has the event Census 11 years after dying."}]})"},
    {"ProbateAfterDeath",
     [](TreeBuilder& tree) { AddAbel(tree).Died("1840").Event("Probate", "1851"); }, kDatesCheck,
     kNoFindings},
    {"BurialBeforeDeath",
     [](TreeBuilder& tree) { AddAbel(tree).Died("9 May 1840").Event("Burial", "2 May 1840"); },
     kDatesCheck,
     R"({"findings": [{"kind": "impossible", "message": "* was buried 7 days before dying."}]})"},
    {"UnlikelyAge", [](TreeBuilder& tree) { AddAbel(tree).Born("1700").Died("June 1810"); },
     kDatesCheck, R"({"findings": [{"kind": "unlikely", "message": "* lived for 110 years."}]})"},
    {"ImpossibleAge", [](TreeBuilder& tree) { AddAbel(tree).Born("1700").Died("June 1830"); },
     kDatesCheck, R"({"findings": [{"kind": "impossible", "message": "* lived for 130 years."}]})"},
    {"MarriedAsAChild",
     [](TreeBuilder& tree) {
       AddAbel(tree).Born("1800");
       tree.Family("F1", "I1", "").Event("Marriage", "June 1808");
     },
     kDatesCheck,
     R"({"findings": [{"kind": "unlikely", "message": "* married at an age of 8 years.",
                       "ids": ["F1", "I1", "F1-Marriage", "I1-Birth"]}]})"},
    {"BornAfterTheMothersDeath",
     [](TreeBuilder& tree) {
       AddAda(tree).Died("1843");
       AddIda(tree, "23 January 1852");
     },
     kDatesCheck,
     R"j({"findings": [{"kind": "impossible", "ids": ["F1", "I3", "I2", "I3-Birth", "I2-Death"],
          "message": "Ida Wren (I3) was born 9 years after the death of the mother, Ada Quill (I2).",
          "evidence": ["*23 January 1852*", "*1843*"], "next_step": "*the child belongs*"}]})j"},
    {"MotherDiedAtSomeLaterTime",
     [](TreeBuilder& tree) {
       AddAda(tree).Died("after 1700");
       AddIda(tree, "1705");
     },
     kDatesCheck, kNoFindings},
    {"BornMonthsAfterTheFathersDeath",
     [](TreeBuilder& tree) {
       AddAbel(tree).Died("1 March 1850");
       AddIda(tree, "1 November 1850");
     },
     kDatesCheck, kNoFindings},
    {"BornAYearAfterTheFathersDeath",
     [](TreeBuilder& tree) {
       AddAbel(tree).Died("1 March 1850");
       AddIda(tree, "9 March 1851");
     },
     kDatesCheck,
     R"({"findings": [{"kind": "impossible", "message": "* 12 months after the death of the father, *"}]})"},
    {"BornBeforeAParent",
     [](TreeBuilder& tree) {
       AddAbel(tree).Born("June 1860");
       AddIda(tree, "1850");
     },
     kDatesCheck,
     R"({"findings": [{"kind": "impossible", "message": "* was born 10 years before their parent Abel*"}]})"},
    {"VeryYoungParent",
     [](TreeBuilder& tree) {
       AddAda(tree).Born("1840");
       AddIda(tree, "June 1850");
     },
     kDatesCheck,
     R"({"findings": [{"kind": "unlikely", "message": "* their parent Ada Quill (I2) was 10 years old."}]})"},
    {"SixtyIsOldOnlyForAMother",
     [](TreeBuilder& tree) {
       AddAbel(tree).Born("1790");
       AddAda(tree).Born("1790");
       AddIda(tree, "June 1850");
     },
     kDatesCheck,
     R"({"findings": [{"kind": "unlikely", "message": "* their parent Ada Quill (I2) was 60 years old."}]})"},
    {"AdoptiveParentMayBeOfAnyAge",
     [](TreeBuilder& tree) {
       AddAda(tree).Born("1845");
       AddIda(tree, "1850", R"({"ref": "I3", "mrel": "Adopted"})"_json);
     },
     kDatesCheck, kNoFindings},
    {"SiblingsTooCloseButNotTwins",
     [](TreeBuilder& tree) {
       AddAda(tree);
       tree.Man("I3", "Tom /Wren/").Born("1 May 1850");
       tree.Man("I4", "Tim /Wren/").Born("2 May 1850");
       tree.Man("I5", "Ivo /Wren/").Born("9 August 1850");
       tree.Family("F1", "", "I2", {"I3", "I4", "I5"});
     },
     kDatesCheck,
     R"j({"findings": [{"message": "Ivo Wren (I5) was born only 3 months after their sibling Tim Wren (I4)."}]})j"},
    {"DayThatDoesNotExist",
     [](TreeBuilder& tree) {
       AddAbel(tree).Event("Birth", "", "", R"({"date": {"dateval": [31, 2, 1850, false]}})"_json);
     },
     kDatesCheck,
     R"({"findings": [{"kind": "impossible", "message": "* has a date that cannot be. It is impossible*"}]})"},
    {"DateInTheFuture", [](TreeBuilder& tree) { AddAbel(tree).Born("2850"); }, kDatesCheck,
     R"({"findings": [{"kind": "impossible", "message": "* It lies in the future."}]})"},
    {"TwoBirths", [](TreeBuilder& tree) { AddAbel(tree).Born("3 May 1840").Born("about 1841"); },
     kDatesCheck,
     R"({"findings": [{"kind": "unlikely", "message": "* has two births.", "ids": ["I1", "I1-Birth", "I1-Birth-2"]}]})"},
    {"EmptyDeathOfSomebodyWhoMayLive",
     [](TreeBuilder& tree) { AddAda(tree).Born("1975").Died(""); }, kDatesCheck,
     R"({"findings": [{"kind": "unlikely", "message": "* has an empty death event*"}]})"},
    {"DeathOnAnUnknownDate",
     [](TreeBuilder& tree) {
       AddAbel(tree).Born("1960").Event("Death", "", "",
                                        R"({"date": {"modifier": 6, "text": "unknown"}})"_json);
     },
     kDatesCheck, kNoFindings},
    {"ImpossibleComesFirstThenTheWidestGap",
     [](TreeBuilder& tree) {
       AddAbel(tree).Born("1700").Died("1810");
       AddAda(tree).Born("1850").Died("1848");
       tree.Man("I3", "Ivo /Tarn/").Born("1850").Died("1820");
     },
     kDatesCheck,
     R"({"findings": [{"kind": "impossible", "message": "Ivo*"}, {"kind": "impossible", "message": "Ada*"}, {"kind": "unlikely"}]})"},

    {"DanglingLink", [](TreeBuilder& tree) { AddAbel(tree).Append("note_list", "gone"); },
     kLinksCheck,
     R"j({"findings": [{"check": "links", "kind": "broken", "ids": ["I1"], "evidence": ["The link is to the handle hgone"],
          "message": "Abel Wren (I1) has a dangling link to a note that is not in the tree."}]})j"},
    {"DanglingLinkOfACitation", [](TreeBuilder& tree) { tree.Citation("C1", "gone"); }, kLinksCheck,
     R"({"findings": [{"ids": ["C1"], "message": "* dangling link to a source *"}]})"},
    {"OnlyThePersonNamesTheFamily",
     [](TreeBuilder& tree) {
       AddAbel(tree).Append("parent_family_list", "F1");
       tree.Family("F1", "", "");
     },
     kLinksCheck,
     R"({"findings": [{"ids": ["I1", "F1"], "message": "* is one-sided.", "evidence": ["*parent_family_list names the family*"]}]})"},
    {"OnlyTheFamilyNamesThePerson",
     [](TreeBuilder& tree) {
       tree.Family("F1", "I1", "");
       AddAbel(tree);
     },
     kLinksCheck,
     R"({"findings": [{"ids": ["I1", "F1"], "evidence": ["The person's family_list lacks the family*"]}]})"},
    {"LoopOfPeopleComesFirst",
     [](TreeBuilder& tree) {
       AddAbel(tree).Append("note_list", "gone");
       for (const char* id : {"I2", "I3", "I4"}) tree.Man(id, "Hans /Brandt/");
       tree.Family("F1", "I2", "", {"I3"});
       tree.Family("F2", "I3", "", {"I4"});
       tree.Family("F3", "I4", "", {"I2"});
     },
     kLinksCheck,
     R"({"findings": [{"ids": ["I2", "I4", "I3"], "message": "* is their own ancestor, in a loop of 3."}, {"ids": ["I1"]}]})"},
    {"LoopOfPlaces",
     [](TreeBuilder& tree) {
       tree.Place("P1", "Upperton", "P2");
       tree.Place("P2", "Netherby", "P1");
     },
     kLinksCheck,
     R"({"findings": [{"ids": ["P1", "P2"], "message": "* lies within itself, in a loop of 2."}]})"},
    {"AncestorMetTwiceIsNoLoop",
     [](TreeBuilder& tree) {
       for (const char* id : {"I1", "I2", "I3", "I4"}) tree.Person(id, "Udo /Ulm/");
       tree.Family("F1", "I1", "", {"I2", "I3"});
       tree.Family("F2", "I2", "I3", {"I4"});
     },
     kLinksCheck, kNoFindings},

    {"SamePersonTwice", TwoVeras, kDuplicatesCheck,
     R"j({"counts": {"duplicates": 1}, "findings": [{"check": "duplicates", "kind": "duplicate", "ids": ["I1", "I2"],
          "message": "2 people may be one: Vera Holm (I1); Vera Holm (I2).", "next_step": "*merge them*",
          "evidence": ["for: the same name (+3)", "for: the same day of birth (+4)", "for: the same day of death (+4)"]}]})j"},
    {"PrivateNameIsNoEvidence", TwoVeras, kDuplicatesCheck,
     R"j({"findings": [{"message": "2 people may be one: Vera Holm (I1); Vera Holm (I2).",
          "evidence": ["for: the same name (+3)", "*birth (+4)", "*death (+4)"]}]})j",
     kHidePrivate},
    {"ExactAndVagueBirthAgree",
     [](TreeBuilder& tree) {
       tree.Man("I1", "Otto /Lenz/").Born("3 May 1840");
       tree.Man("I2", "Otto /Lenz/").Born("about 1841");
     },
     kDuplicatesCheck, R"({"findings": [{"ids": ["I1", "I2"]}]})"},
    {"ThreeCopiesAreOneFinding",
     [](TreeBuilder& tree) {
       for (const char* id : {"I1", "I2", "I3"}) tree.Man(id, "Otto /Lenz/").Born("1840");
     },
     kDuplicatesCheck,
     R"({"findings": [{"ids": ["I1", "I2", "I3"], "message": "3 people may be one*"}]})"},
    {"NameAloneIsNotEnough",
     [](TreeBuilder& tree) {
       AddAbel(tree);
       tree.Man("I2", "Abel /Wren/");
     },
     kDuplicatesCheck, kNoFindings},
    {"ParentAndChildAreTwo",
     [](TreeBuilder& tree) {
       for (const char* id : {"I1", "I2"}) tree.Man(id, "Otto /Lenz/").Died("3 May 1840");
       tree.Family("F1", "I1", "", {"I2"});
     },
     kDuplicatesCheck, kNoFindings},
    {"ChildNamedAfterADeadSibling",
     [](TreeBuilder& tree) {
       AddAbel(tree).Born("1840").Died("1840");
       tree.Man("I2", "Abel /Wren/").Born("January 1841");
     },
     kDuplicatesCheck, kNoFindings},
    {"SharedPatronymicIsNoSharedSurname",
     [](TreeBuilder& tree) {
       Json name = R"({"first_name": "Pyotr", "surname_list":
           ["", {"surname": "Olegovich", "origintype": "Patronymic", "primary": false}]})"_json;
       for (const char* surname : {"Varenov", "Sudin"}) {
         name["surname_list"][0] = surname;
         tree.Man(surname, "").Born("1870").Set({{"primary_name", name}});
       }
     },
     kDuplicatesCheck, kNoFindings},
    {"SamePlaceTwiceButNotItsNamesakeElsewhere",
     [](TreeBuilder& tree) {
       tree.Place("P1", "Fenshire");
       tree.Place("P2", "Moorland");
       tree.Place("P3", "Ostwick", "P1");
       tree.Place("P4", "Ostwik", "P1");
       tree.Place("P5", "Ostwick", "P2");
     },
     kDuplicatesCheck,
     R"j({"findings": [{"ids": ["P3", "P4"], "evidence": ["for: nearly the same name (+3)", "for: within the same place (+2)"]}]})j"},
    {"SameSourceTwiceButNotAnotherYears",
     [](TreeBuilder& tree) {
       tree.Source("S1", "The Census of 1851");
       tree.Source("S2", "census 1851");
       tree.Source("S3", "Census 1861");
     },
     kDuplicatesCheck,
     R"({"findings": [{"ids": ["S1", "S2"], "message": "2 sources may be one*"}]})"},

    {"UncitedEventsNearestFirst", PatchyPedigree, R"({"checks": ["sources"], "person": "I1"})",
     R"j({"checked": "sources of 4 people", "findings": [
          {"check": "sources", "kind": "uncited", "ids": ["I1", "I1-Occupation"], "evidence": ["1870"],
           "message": "No source for the Occupation of Abel Wren (I1).", "next_step": "Cite I1-Occupation."},
          {"ids": ["I2", "I2-Birth"], "evidence": ["1820", "I2 has a general citation"]},
          {"ids": ["F1", "F1-Marriage"]}]})j"},
    {"CitationOnTheLinkCounts",
     [](TreeBuilder& tree) {
       tree.Citation("C1", "S1");
       tree.Add(model::RecordType::kEvent, "E1");
       AddAbel(tree).Append("event_ref_list", R"({"ref": "E1", "citation_list": ["C1"]})"_json);
     },
     R"({"checks": ["sources"]})", kNoFindings},
    {"GapsNearestAncestorsFirst", PatchyPedigree, R"({"checks": ["gaps"], "person": "I1"})",
     R"j({"findings": [
          {"check": "gaps", "kind": "gap", "message": "Unknown for Abel Wren (I1): death.", "next_step": "Look for a burial*"},
          {"message": "Unknown for Cora (I3): parents, full name, date of birth, place of birth, marriage, death.",
           "evidence": ["A child was born 1850 in Ostwick"], "next_step": "Look for a marriage or death record*"},
          {"message": "Unknown for Bram Wren (I2): mother, marriage.", "next_step": "Look for the birth or baptism*"},
          {"message": "Unknown for Dirk Wren (I4): parents."}]})j"},
    {"NoDeathIsMissingForTheLiving", [](TreeBuilder& tree) { AddAbel(tree).Born("2001"); },
     R"({"checks": ["gaps"]})", R"({"findings": [{"message": "*: parents, place of birth."}]})"},

    {"AllChecksByDefault", PatchyPedigree, R"({"limit": 1})",
     R"({"counts": {"dates": 1, "links": 0, "duplicates": 0, "sources": 5, "gaps": 5}, "total": 11,
         "checked": "dates, dna, duplicates, gaps, links, names, places, sources of 5 people", "findings": [{"kind": "impossible"}]})"},
    {"LineLeavesOthersOut", PatchyPedigree, R"({"checks": ["dates"], "person": "I1"})",
     kNoFindings},
    {"PersonAlone", PatchyPedigree, R"({"checks": ["gaps"], "person": "I2", "generations": 0})",
     R"({"checked": "gaps of 1 person", "findings": [{"ids": ["I2"]}]})"},
    {"Descendants", PatchyPedigree,
     R"({"checks": ["gaps"], "person": "I4", "direction": "descendants"})",
     R"({"findings": [{"ids": ["I4"]}, {"ids": ["I2"]}, {"ids": ["I1"]}]})"},
    {"UnknownCheck", PatchyPedigree, R"({"checks": ["spelling"]})", R"({"error": "*dates*"})"},
    {"GenerationsWithoutAPerson", PatchyPedigree, R"({"generations": 3})",
     R"({"error": "*need a `person`*"})"},
};

class CheckTreeTest : public ExampleTest {};
TEST_P(CheckTreeTest, Answers) { ExpectAnswerOf("check_tree"); }
INSTANTIATE_TEST_SUITE_P(Research, CheckTreeTest, testing::ValuesIn(kChecks), RowName());

TEST(CheckTreePagesTest, AddUpToTheWholeListInItsOrder) {
  ResearchTree& tree = ResearchTree::Of(PatchyPedigree);
  const Json whole = tree.Ask("check_tree", {{"limit", 200}})["findings"];
  EXPECT_EQ(whole.size(), 11);
  EXPECT_EQ(tree.AllPages("check_tree", {{"limit", 4}}, "findings"), whole);
}

}  // namespace
}  // namespace gramps_mcp::tree_service::research
