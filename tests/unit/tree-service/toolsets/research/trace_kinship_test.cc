#include "tests/unit/tree-service/toolsets/research/research_tree.h"

namespace gramps_mcp::tree_service::research {
namespace {

void Clan(TreeBuilder& tree) {
  for (const char* id : {"eli", "sam", "ivo", "tam", "ben", "cal", "dan", "abel", "bram", "kit",
                         "max", "ward", "vague", "godson", "orphan", "carl"})
    tree.Man(id, "Tom /Quill/");
  for (const char* id : {"nora", "ruth", "una", "eve", "ada", "lou", "waif", "dora"})
    tree.Woman(id, "Ann /Quill/");
  tree.Person("robin", "Robin /Quill/");
  tree.Family("F1", "eli", "", {"sam", "ruth", "robin"});
  tree.Family("F2", "sam", "", {"nora", "carl"});
  tree.Family("F3", "ivo", "ruth",
              {R"({"ref": "tam", "frel": "Adopted", "mrel": "Adopted"})"_json, "ben", "dora"})
      .Event("Marriage");
  tree.Family("F4", "", "nora", {"una"});
  tree.Family("F5", "ben", "", {"cal"});
  tree.Family("F6", "cal", "", {"dan"});
  tree.Family("F7", "carl", "dora").Set(R"({"type": "Married"})"_json);
  tree.Family("F8", "dan", "eve").Event("Marriage").Event("Divorce");

  tree.Family("F9", "abel", "ada",
              {"kit", R"({"ref": "ward", "frel": "Foster", "mrel": "Stepchild"})"_json,
               R"({"ref": "vague", "frel": "Unknown", "mrel": "Unknown"})"_json,
               R"({"ref": "godson", "frel": "Sponsored", "mrel": "None"})"_json});
  tree.Family("F10", "bram", "", {"max"});
  tree.Family("F11", "bram", "ada", {"lou"});

  tree.Family("F12", "", "", {"orphan", "waif"});
}

struct Kinship {
  const char* name;
  const char* first;
  const char* second;
  const char* second_is;  // To the first.
  const char* first_is;
  const char* blood;
};

constexpr Kinship kKinships[] = {
    {"Parent", "nora", "sam", "father", "daughter", "true"},
    {"Grandparent", "nora", "eli", "grandfather", "granddaughter", "true"},
    {"GreatGreatGrandparent", "dan", "eli", "great-great-grandfather", "great-great-grandson",
     "true"},
    {"Sibling", "sam", "ruth", "sister", "brother", "true"},
    {"SiblingOfUnknownSex", "sam", "robin", "sibling", "brother", "true"},
    {"SiblingWithoutKnownParents", "orphan", "waif", "sister", "brother", "true"},
    {"Aunt", "nora", "ruth", "aunt", "niece", "true"},
    {"GreatGreatUncle", "dan", "sam", "great-great-uncle", "great-great-nephew", "true"},
    {"FirstCousin", "nora", "ben", "first cousin", "first cousin", "true"},
    {"SecondCousin", "una", "cal", "second cousin", "second cousin", "true"},
    {"CousinOnceRemoved", "una", "dan", "second cousin once removed", "second cousin once removed",
     "true"},
    {"CousinTwiceRemoved", "nora", "dan", "first cousin twice removed",
     "first cousin twice removed", "true"},
    {"AdoptedCousin", "nora", "tam", "first cousin by adoption", "first cousin by adoption",
     "false"},
    {"HalfSibling", "kit", "lou", "half-sister", "half-brother", "true"},
    {"Stepsibling", "kit", "max", "stepbrother", "stepbrother", "false"},
    {"StepparentByMarriage", "kit", "bram", "stepfather", "stepson", "false"},
    {"StepparentByLink", "ward", "ada", "stepmother", "stepson", "false"},
    {"FosterParent", "ward", "abel", "foster father", "foster son", "false"},
    {"Sponsor", "godson", "abel", "father, not by birth", "son, not by birth", "false"},
    {"LinkOfUnknownKind", "vague", "abel", "father", "son", "null"},
    {"Spouse", "ivo", "ruth", "wife", "husband", "false"},
    {"FormerSpouse", "dan", "eve", "former wife", "former husband", "false"},
    {"Partner", "abel", "ada", "partner", "partner", "false"},
    {"ParentInLaw", "ivo", "eli", "father-in-law", "son-in-law", "false"},
    {"SiblingInLaw", "ivo", "robin", "sibling-in-law", "brother-in-law", "false"},
    {"ChainWithoutAWord", "eve", "ben", "former husband's grandfather", "grandson's former wife",
     "false"},
    {"Oneself", "kit", "kit", "the same person", "the same person", "true"},
    {"Unrelated", "kit", "nora", "none", "none", "false"},
};

class KinshipNameTest : public testing::TestWithParam<Kinship> {};

TEST_P(KinshipNameTest, IsTheSameFromEitherEnd) {
  const Kinship& row = GetParam();
  ResearchTree& tree = ResearchTree::Of(Clan);
  Json there = tree.Ask("trace_kinship", {{"person1", row.first}, {"person2", row.second}});
  Json back = tree.Ask("trace_kinship", {{"person1", row.second}, {"person2", row.first}});

  EXPECT_EQ(there["relationship"], row.second_is);
  EXPECT_EQ(back["relationship"], row.first_is);
  EXPECT_EQ(Dump(there["blood"]), row.blood);
  EXPECT_EQ(Dump(back["blood"]), row.blood);
  Json reversed = Json::array();
  for (const Json& person : back["path"]) reversed.insert(reversed.begin(), person["id"]);
  EXPECT_TRUE(Fits(there["path"], Dump(reversed)));
}

INSTANTIATE_TEST_SUITE_P(Research, KinshipNameTest, testing::ValuesIn(kKinships), RowName());

constexpr Example kTraces[] = {
    {"PathNamesEachStepAndMarksOnlyTheAdoption", Clan, R"({"person1": "nora", "person2": "tam"})",
     R"j({"summary": "Tom Quill (tam) is Ann Quill (nora)'s first cousin by adoption.",
          "path": [{"id": "nora", "as": null, "link": null}, {"id": "sam", "as": "father", "link": null},
                   {"id": "eli", "as": "father", "step": "parent", "link": null},
                   {"id": "ruth", "as": "daughter", "step": "child", "link": null},
                   {"id": "tam", "as": "son by adoption", "link": "adoption"}]})j"},
    {"BloodComesBeforeMarriage", Clan, R"({"person1": "carl", "person2": "dora"})",
     R"({"relationship": "first cousin", "blood": true, "also": "wife",
         "summary": "*first cousin, and also their wife."})"},
    {"UnknownLinkIsExplained", Clan, R"({"person1": "vague", "person2": "abel"})",
     R"({"summary": "*father. Whether that is by birth is not recorded*", "path": ["vague", {"link": "unknown"}]})"},
    {"UnrelatedSaysWhatWasTried", Clan, R"({"person1": "kit", "person2": "nora"})",
     R"({"path": [], "blood": false, "summary": "No chain of parents, children and partners*"})"},
    {"LoopEndsTheSearch",
     [](TreeBuilder& tree) {
       for (const char* id : {"hugo", "emil", "other"}) tree.Man(id, "Hans /Brandt/");
       tree.Family("F1", "hugo", "", {"emil"});
       tree.Family("F2", "emil", "", {"hugo"});
     },
     R"({"person1": "hugo", "person2": "other"})", R"({"relationship": "none"})"},
    {"NameInPlaceOfAnId", Clan, R"({"person1": "kit", "person2": "Ann"})",
     R"({"error": "*no person*find_people*"})"},
};

class TraceKinshipTest : public ExampleTest {};
TEST_P(TraceKinshipTest, Answers) { ExpectAnswerOf("trace_kinship"); }
INSTANTIATE_TEST_SUITE_P(Research, TraceKinshipTest, testing::ValuesIn(kTraces), RowName());

}  // namespace
}  // namespace gramps_mcp::tree_service::research
