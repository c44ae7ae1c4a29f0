#include "tests/unit/tree-service/toolsets/research/research_tree.h"

namespace gramps_mcp::tree_service::research {
namespace {

// Carl and Dora are cousins, so Zeno and Zita are Egon's great-grandparents twice.
void CousinMarriage(TreeBuilder& tree) {
  for (const char* id : {"zeno", "arno", "bodo", "carl", "egon"}) tree.Man(id, "Udo /Ulm/");
  tree.Woman("zita", "Zita /Ulm/").Born("1750");
  tree.Woman("dora", "Dora /Ulm/");
  tree.Family("F1", "zeno", "zita", {"arno", "bodo"});
  tree.Family("F2", "arno", "", {"carl"});
  tree.Family("F3", "bodo", "", {"dora"});
  tree.Family("F4", "carl", "dora", {"egon"});
}

void OwnGreatGrandfather(TreeBuilder& tree) {
  for (const char* id : {"hugo", "emil", "fritz"}) tree.Man(id, "Hans /Brandt/");
  tree.Family("F1", "hugo", "", {"emil"});
  tree.Family("F2", "emil", "", {"fritz"});
  tree.Family("F3", "fritz", "", {"hugo"});
}

void AdoptedChild(TreeBuilder& tree) {
  for (const char* id : {"tam", "adoptive", "natural", "later"}) tree.Man(id, "Tam /Tarn/");
  tree.Woman("ruth", "Ruth /Quill/");
  tree.Family("F1", "adoptive", "ruth",
              {R"({"ref": "tam", "frel": "Adopted", "mrel": "Foster"})"_json});
  tree.Family("F2", "natural", "", {"tam"});
  tree.Family("F3", "adoptive", "", {"later"});
  tree.Man("claimant", "Claus /Onesided/").Set(R"({"parent_family_list": ["F1", "gone"]})"_json);
}

void FourFamilies(TreeBuilder& tree) {
  for (const char* id : {"hal", "ned", "tom", "wat"}) tree.Man(id, "Hal /Rook/");
  tree.Woman("kate", "Kate /Vane/");
  tree.Woman("anne", "Anne /Moor/");
  tree.Family("F1", "hal", "kate", {"ned"}).Event("Marriage", "11 June 1509");
  tree.Family("F2", "hal", "anne", {}).Event("Marriage", "").Event("Divorce", "1540");
  tree.Family("F3", "hal", "", {"ned", "tom"});
  tree.Family("F4", "hal", "", {});
  tree.Family("F5", "ned", "", {"wat"});
  tree.Family("F6", "tom", "anne", {});
}

// I0 is the youngest and I120 the oldest.
void LongLine(TreeBuilder& tree) {
  for (int n = 0; n <= 120; ++n) {
    tree.Man(absl::StrCat("I", n), "/Longline/");
    if (n > 0)
      tree.Family(absl::StrCat("F", n), absl::StrCat("I", n), "", {absl::StrCat("I", n - 1)});
  }
}

constexpr Example kLineages[] = {
    {"AncestorsHaveAhnentafelNumbers", CousinMarriage, R"({"person": "arno"})",
     R"({"tree": "test", "direction": "ancestors", "generations": 1, "end": "true_end", "next": null,
         "rows": [{"id": "arno", "number": "1", "generation": 0, "end": null, "missing": null},
                  {"id": "zeno", "number": "2", "generation": 1, "end": "true_end"},
                  {"id": "zita", "number": "3", "name": "Zita Ulm", "life": "born 1750"}]})"},
    {"LimitCutsALineThatGoesOn", CousinMarriage, R"({"person": "carl", "generations": 1})",
     R"({"end": "limit", "rows": [{"id": "carl", "missing": "mother"}, {"id": "arno", "end": "limit"}]})"},
    {"AncestorMetTwiceIsFollowedOnce", CousinMarriage, R"({"person": "egon"})",
     R"({"end": "true_end", "rows": ["egon", "carl", "dora", "arno", "bodo",
         {"id": "zeno", "number": "8", "same_as": null}, {"id": "zita", "number": "9", "same_as": null},
         {"id": "zeno", "number": "12", "same_as": "8", "end": null},
         {"id": "zita", "number": "13", "same_as": "9"}]})"},
    {"DescendantMetTwiceIsFollowedOnce", CousinMarriage,
     R"({"person": "zeno", "direction": "descendants"})",
     R"j({"direction": "descendants", "end": "true_end", "rows": ["zeno",
          {"id": "arno", "number": "1.1", "other_parent": "Zita Ulm (zita)"}, {"id": "bodo", "number": "1.2"},
          {"id": "carl", "other_parent": null}, "dora", {"id": "egon", "number": "1.1.1.1", "same_as": null},
          {"id": "egon", "number": "1.2.1.1", "same_as": "1.1.1.1"}]})j"},
    {"LoopEndsTheWalkUp", OwnGreatGrandfather, R"({"person": "hugo", "generations": 100})",
     R"({"end": "loop", "rows": ["hugo", "fritz", "emil", {"id": "hugo", "end": "loop"}]})"},
    {"LoopEndsTheWalkDown", OwnGreatGrandfather,
     R"({"person": "hugo", "generations": 100, "direction": "descendants"})",
     R"({"end": "loop", "rows": ["hugo", "emil", "fritz", {"id": "hugo", "end": "loop"}]})"},
    {"ParentByBirthIsPreferred", AdoptedChild, R"({"person": "tam"})",
     R"({"rows": ["tam", {"id": "natural", "link": null}, {"id": "ruth", "link": "fostering"}]})"},
    {"ChildrenAreNumberedAcrossFamilies", AdoptedChild,
     R"({"person": "adoptive", "direction": "descendants"})",
     R"({"rows": ["adoptive", {"id": "tam", "number": "1.1", "link": "adoption"},
                  {"id": "later", "number": "1.2"}]})"},
    {"FamiliesCountEachChildOnce", FourFamilies,
     R"({"person": "hal", "direction": "descendants", "generations": 1, "families": true})",
     R"j({"rows": [{"id": "hal", "families": [
           {"id": "F1", "partner": "Kate Vane (kate)", "married": "11 June 1509", "divorced": null, "children": 1},
           {"id": "F2", "partner": "Anne Moor (anne)", "married": null, "divorced": true, "children": 0},
           {"id": "F3", "partner": null, "children": 1}, {"id": "F4", "children": 0}]},
          {"id": "ned", "end": "limit", "families": null},
          {"id": "tom", "end": "true_end", "families": [{"id": "F6", "children": 0}]}]})j"},
    {"AncestorsHaveNoFamilies", FourFamilies, R"({"person": "tom"})",
     R"({"rows": [{"id": "tom", "families": null}, {"id": "hal", "families": null}]})"},
    {"OneSidedAndDanglingLinksAreNotFollowed", AdoptedChild, R"({"person": "claimant"})",
     R"({"end": "true_end", "rows": ["claimant"]})"},
    {"FourGenerationsByDefault", LongLine, R"({"person": "I0"})",
     R"({"end": "limit", "generations": 4, "total": 5})"},
    {"LineThatEndsAtTheLimitEndsTruly", LongLine, R"({"person": "I20", "generations": 100})",
     R"({"end": "true_end", "total": 101})"},
    {"DescendantsBeyondTheLimit", LongLine,
     R"({"person": "I120", "generations": 100, "direction": "descendants"})",
     R"({"end": "limit", "total": 101})"},
    {"FamilyInPlaceOfAPerson", CousinMarriage, R"({"person": "F1"})",
     R"({"error": "\"F1\" is a family, and a person is needed here."})"},
    {"TooManyGenerations", CousinMarriage, R"({"person": "egon", "generations": 101})",
     R"({"error": "*100*"})"},
    {"UnknownDirection", CousinMarriage, R"({"person": "egon", "direction": "up"})",
     R"({"error": "*ancestors*"})"},
};

class GetLineageTest : public ExampleTest {};
TEST_P(GetLineageTest, Answers) { ExpectAnswerOf("get_lineage"); }
INSTANTIATE_TEST_SUITE_P(Research, GetLineageTest, testing::ValuesIn(kLineages), RowName());

TEST(LongLineTest, NumbersStayExactBeyond64Bits) {
  Json lineage =
      ResearchTree::Of(LongLine).Ask("get_lineage", {{"person", "I0"}, {"generations", 100}});
  EXPECT_EQ(lineage["end"], "limit");
  EXPECT_TRUE(Fits(lineage["rows"].back(),
                   R"({"id": "I100", "number": "1267650600228229401496703205376"})"));
}

TEST(LongLineTest, KinshipIsTracedAtAnyDepth) {
  Json kinship =
      ResearchTree::Of(LongLine).Ask("trace_kinship", {{"person1", "I0"}, {"person2", "I120"}});
  EXPECT_TRUE(Fits(kinship, R"({"relationship": "118th great-grandfather", "blood": true})"));
  EXPECT_EQ(kinship["path"].size(), 121);
}

TEST(LineagePagesTest, AddUpToAllRows) {
  TreeBuilder builder;
  std::vector<Json> children(200);
  for (int n = 0; n <= 200; ++n) builder.Man(absl::StrCat("I", n), "");
  for (int n = 1; n <= 200; ++n) children[n - 1] = absl::StrCat("I", n);
  builder.Family("F1", "I0", "", children);
  ResearchTree tree(builder);

  const Json arguments = {{"person", "I0"}, {"direction", "descendants"}};
  EXPECT_NE(tree.Call("get_lineage", arguments)["next"], nullptr);
  const Json rows = tree.AllPages("get_lineage", arguments, "rows");
  ASSERT_EQ(rows.size(), 201);
  for (int n = 0; n <= 200; ++n) EXPECT_EQ(rows[n]["id"], absl::StrCat("I", n));
}

TEST(LineageChartTest, IsAnAppThatTheToolsName) {
  ResearchTree& tree = ResearchTree::Of(CousinMarriage);
  const std::string uri = json::Text(tree.Tools()["get_lineage"]["_meta"]["ui"]["resourceUri"]);
  const v1::ReadResourceResponse page = Must(tree.catalog().ReadResource(tree.call, uri));
  EXPECT_EQ(page.mime_type(), "text/html;profile=mcp-app");
  EXPECT_THAT(page.text(), HasSubstr("d3js.org/d3-hierarchy"));
  EXPECT_THAT(page.text(), HasSubstr("Permission to use, copy, modify"));
  EXPECT_EQ(tree.Tools()["trace_kinship"]["_meta"]["ui"]["resourceUri"], uri);
}

}  // namespace
}  // namespace gramps_mcp::tree_service::research
