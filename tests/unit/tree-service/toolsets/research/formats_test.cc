// describe as a timeline and as a dossier.
#include "tests/unit/tree-service/toolsets/research/research_tree.h"

namespace gramps_mcp::tree_service::research {
namespace {

void OneLife(TreeBuilder& tree) {
  tree.Source("S1", "Parish | register");
  tree.Citation("C1", "S1", "f. 3");
  tree.Citation("C2", "S1", "f. 9");
  tree.Man("father", "Eli /Wren/").Born("1790").Died("2 May 1830");
  tree.Woman("sister", "Lou /Wren/").Born("1818").Died("about 1850");
  tree.Man("I1", "Abel /Wren/")
      .Event("Birth", "3 May 1820", "", {{"citation_list", {"C1"}}})
      .Event("Birth", "1822", "", {{"citation_list", {"C2"}}})
      .Event("Burial", "9 May 1890")
      .Died("3 May 1890")
      .Append("attribute_list",
              {{"type", "Caste"}, {"value", "<b>[^7]</b>\n# x"}, {"citation_list", {"C1"}}});
  tree.Woman("wife", "Ada /Quill/").Died("1899");
  tree.Man("son", "Tom /Wren/").Born("4 May 1846");
  tree.Family("F0", "father", "", {"sister", "I1"});
  tree.Family("F1", "I1", "wife", {"son"}).Event("Marriage");
  tree.Family("F2", "son", "").Event("Marriage", "1 June 1870");
}

class FormatsTest : public ExampleTest {};

TEST_P(FormatsTest, Answers) { ExpectAnswerOf("describe"); }

const Example kFormats[] = {
    {"TimelineOfPerson", OneLife, R"({"id": "I1", "format": "timeline"})", R"json({"events": [
      {"type": "Birth", "age": null}, {"type": "Birth"},
      {"type": "Death", "of": "father Eli Wren (father)", "age": "9"},
      {"type": "Marriage", "with": "Ada Quill (wife)", "date": null},
      {"type": "Birth", "of": "son *", "age": "26"}, {"of": "sister *", "age": "about 30"},
      {"type": "Marriage", "of": "son *", "age": "50"},
      {"type": "Death", "of": null, "age": "70"}, {"type": "Burial", "age": null}]})json"},
    {"TimelineOfFamily", OneLife, R"({"id": "F1", "format": "timeline"})", R"({"total": 6})"},
    {"OnlyOfPeopleAndFamilies", OneLife, R"({"id": "S1", "format": "dossier"})",
     R"({"error": "*S1 is a source*"})"},
};
INSTANTIATE_TEST_SUITE_P(All, FormatsTest, testing::ValuesIn(kFormats), RowName());

TEST(DossierTest, CitesMarksAndKeepsTextAsText) {
  for (const char* id : {"I1", "F1"}) {
    const Json answer =
        ResearchTree::Of(OneLife).Ask("describe", {{"id", id}, {"format", "dossier"}});
    for (const char* line :
         {"| Birth **(conflicting dates)** | 3 May 1820 [^1] **or** 1822 [^2] |\n",
          "| Death | 3 May 1890 *(unsourced)* |\n",
          R"(| Attributes | Caste: \<b\>\[^7\]\</b\> \# x [^1] |)",
          "### Child 1: Tom Wren (son), born 1846\n", "married 1 June 1870 *(unsourced)*",
          "\n[^2]: Citation C2: Parish \\| register, f. 9\n"})
      EXPECT_THAT(json::Text(answer["dossier"]), HasSubstr(line));
    EXPECT_THAT(json::Text(answer["dossier"]), Not(HasSubstr("[^3]")));
  }
}

TEST(DossierTest, IsWhatTheBiographyBuildsOn) {
  EXPECT_TRUE(Fits(ResearchTree::Of(OneLife).Prompt("write_biography", {{"person", "I1"}}),
                   R"({"text": "*dossier*I1*"})"));
}

}  // namespace

}  // namespace gramps_mcp::tree_service::research
