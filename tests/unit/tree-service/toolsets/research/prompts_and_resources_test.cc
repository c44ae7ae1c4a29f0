#include "tests/unit/tree-service/toolsets/research/research_tree.h"

namespace gramps_mcp::tree_service::research {
namespace {

void ThreeWrens(TreeBuilder& tree) {
  tree.Man("I1", "Abel /Wren/").Born("1850").Died("1921");
  tree.Man("I2", "Bram /Wren/").Born("1820");
  tree.Man("I3", "Dirk /Wren/").Born("between 1788 and 1790");
  tree.Woman("I10", "Luella /Quill/").Born("2001");
  tree.Family("F1", "I2", "", {"I1"});
  tree.Family("F2", "I3", "", {"I2"});
}

struct PromptExample {
  const char* name;
  const char* prompt;
  const char* arguments;
  const char* answer;
};

constexpr PromptExample kPrompts[] = {
    {"PlanHoldsThePersonsGapsNearestFirst", "plan_research", R"({"tree": "tes", "person": "I1"})",
     R"j({"text": "Work in the tree \"test\".*about Abel Wren (I1) and their ancestors. The tree has 3 gaps*\n1. Unknown for Abel Wren (I1): mother, place of birth. Known: Birth 1850; Death 1921\n2. Unknown for Bram*\n3. Unknown for Dirk*a lead is not a fact."})j"},
    {"PlanForTheOnlyBearerOfAName", "plan_research", R"({"person": "Dirk"})",
     R"j({"text": "*about Dirk Wren (I3)*has 1 gap there*"})j"},
    {"PlanAsksWhichOfSeveral", "plan_research", R"({"person": "Wren"})",
     R"j({"text": "*\"Wren\" matches 3 people. Ask me whom I mean.*\n- Abel Wren (I1) 1850–1921\n- Bram*"})j"},
    {"PlanAsksForAPerson", "plan_research", "{}",
     R"({"text": "*Ask me whose ancestry to work on.*"})"},
    {"PlanBuildsOnAProject", "plan_research", R"({"project": "wrens"})",
     R"({"text": "*\n\nThe project has two pages.\n\n*"})"},
    {"AnswerCitesItsSources", "answer_from_my_tree", "{}",
     R"({"text": "*its record and the source*"})"},
    {"UnknownTreeIsAskedFor", "answer_from_my_tree", R"({"tree": "other"})",
     R"({"text": "First ask me which tree I mean: test.*"})"},
    {"EnterRecordNamesTheDocument", "enter_record", R"({"media": "O0000"})",
     R"({"text": "*`cite`*\"O0000\"*"})"},
    {"EnterRecordAsksForADocument", "enter_record", "{}",
     R"({"text": "*Ask me for the document*"})"},
    {"UnknownPrompt", "plan_holiday", "{}", R"({"error": "Unknown prompt*"})"},
    {"UnknownArgument", "plan_research", R"({"colour": "red"})", R"({"error": "*no argument*"})"},
};

class ResearchPromptTest : public testing::TestWithParam<PromptExample> {};

TEST_P(ResearchPromptTest, IsFilledIn) {
  const PromptExample& row = GetParam();
  EXPECT_TRUE(Fits(ResearchTree::Of(ThreeWrens).Prompt(row.prompt, Json::parse(row.arguments)),
                   row.answer));
}

INSTANTIATE_TEST_SUITE_P(Research, ResearchPromptTest, testing::ValuesIn(kPrompts), RowName());

constexpr Example kResources[] = {
    {"TreeAtAGlance", ThreeWrens, "gramps://trees/test",
     R"({"id": "test", "name": "Test", "time_span": {"from": 1788, "to": 2001},
         "main_surnames": [{"surname": "Wren", "people": 3}, {"surname": "Quill", "people": 1}],
         "counts": {"people": 4, "families": 2, "events": 5, "places": 0, "sources": 0, "citations": 0,
                    "repositories": 0, "media": 0, "notes": 0, "tags": 0}})"},
    {"TreeWithoutTheLiving", ThreeWrens, "gramps://trees/test",
     R"({"time_span": {"to": 1921}, "main_surnames": [{"surname": "Wren"}], "counts": {"people": 4, "events": 4}})",
     kHideLiving},
    {"EmptyTree", [](TreeBuilder& /*tree*/) {}, "gramps://trees/test",
     R"({"time_span": null, "main_surnames": [], "counts": {"people": 0}})"},
    {"Record", ThreeWrens, "gramps://trees/test/I2",
     R"({"name": "Bram Wren", "children": ["I1"], "link": null})"},
    {"UnknownRecord", ThreeWrens, "gramps://trees/test/I99999", R"({"error": "*I99999*"})"},
    {"UnknownTree", ThreeWrens, "gramps://trees/other/I1", R"({"error": "Unknown resource*"})"},
};

class ResearchResourceTest : public ExampleTest {};

TEST_P(ResearchResourceTest, IsRead) {
  const Example& row = GetParam();
  EXPECT_TRUE(Fits(ResearchTree::Of(row.tree, row.policy).Read(row.arguments), row.answer));
}

INSTANTIATE_TEST_SUITE_P(Research, ResearchResourceTest, testing::ValuesIn(kResources), RowName());

constexpr Example kCompletions[] = {
    {"WholeId", ThreeWrens, "I2", R"({"values": ["I2"]})"},
    {"StartOfAnIdInAnyCase", ThreeWrens, "i1", R"({"values": ["I1", "I10"]})"},
    {"Name", ThreeWrens, "Luella", R"({"values": ["I10"]})"},
    {"Nobody", ThreeWrens, "Xqzzyk", R"({"values": []})"},
    {"NoStubById", ThreeWrens, "I1", R"({"values": ["I1"]})", kHideLiving},
    {"NoStubByName", ThreeWrens, "Luella", R"({"values": []})", kHideLiving},
};

class PersonCompletionTest : public ExampleTest {};

TEST_P(PersonCompletionTest, IsTheSameInPromptAndResource) {
  const Example& row = GetParam();
  ResearchTree& tree = ResearchTree::Of(row.tree, row.policy);
  EXPECT_TRUE(Fits(tree.Complete("plan_research", "person", row.arguments), row.answer));
  EXPECT_TRUE(Fits(tree.Complete("gramps://trees/{tree}/{id}", "id", row.arguments), row.answer));
}

INSTANTIATE_TEST_SUITE_P(Research, PersonCompletionTest, testing::ValuesIn(kCompletions),
                         RowName());

TEST(ResearchOfferTest, CompletesAtMostAHundredPeople) {
  TreeBuilder builder;
  for (int number = 0; number < 101; ++number) builder.Person(absl::StrCat("I", number), "");
  Json completion = ResearchTree(builder).Complete("plan_research", "person", "I");
  EXPECT_EQ(completion["values"].size(), 100);
  EXPECT_EQ(completion["total"], 101);
}

TEST(ResearchOfferTest, CompletesTreesAndProjects) {
  ResearchTree& tree = ResearchTree::Of(ThreeWrens);
  for (const char* reference : {"plan_research", "gramps://trees/{tree}/{id}"})
    EXPECT_TRUE(Fits(tree.Complete(reference, "tree", "te"), R"({"values": ["test"]})"));
  EXPECT_TRUE(Fits(tree.Complete("plan_research", "project", "w"), R"({"values": ["wrens"]})"));
}

TEST(ResearchOfferTest, ListsItsPromptsAndResources) {
  ResearchTree& tree = ResearchTree::Of(ThreeWrens);
  const v1::ListCatalogResponse prompts = tree.catalog().ListPrompts(tree.call);
  const v1::ListCatalogResponse resources = Must(tree.catalog().ListResources(tree.call));
  Json listed;
  for (const v1::Prompt& prompt : prompts.prompts()) listed["prompts"].push_back(prompt.name());
  for (const v1::Resource& each : resources.resources()) listed["resources"].push_back(each.uri());
  for (const v1::Resource& each : resources.templates()) listed["templates"].push_back(each.uri());
  EXPECT_TRUE(Fits(
      listed,
      R"({"prompts": ["plan_research", "answer_from_my_tree", "enter_record", "write_biography"],
                               "resources": ["gramps://trees/test"],
                               "templates": ["gramps://trees/{tree}", "gramps://trees/{tree}/{id}"]})"));
}

TEST(ResearchOfferTest, EachToolHasAnOutputSchemaAndOnlyReads) {
  const Json tools = ResearchTree::Of(ThreeWrens).Tools();
  EXPECT_EQ(
      Json(json::MemberNames(tools)),
      R"(["check_tree", "describe", "find_people", "get_history", "get_lineage", "trace_kinship"])"_json);
  for (const Json& tool : tools)
    EXPECT_TRUE(Fits(
        tool, R"({"outputSchema": {"type": "object"}, "annotations": {"readOnlyHint": true}})"));
}

}  // namespace
}  // namespace gramps_mcp::tree_service::research
