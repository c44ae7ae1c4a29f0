// Relatives and lines of descent, compared with slow and plain ways to work them out.
#include <cmath>
#include <random>

#include "tests/unit/tree-service/toolsets/research/research_tree.h"

namespace gramps_mcp::tree_service::research {
namespace {

// Even numbers are men, and everybody's parents have lower numbers. -1 is an unknown parent.
using ParentsByNumber = std::vector<std::array<int, 2>>;

std::string Numbered(int person) { return person < 0 ? "" : absl::StrCat("I", 1000 + person); }

TreeBuilder TreeOfNumbers(const ParentsByNumber& parents) {
  TreeBuilder tree;
  std::map<std::array<int, 2>, std::vector<Json>> children;
  for (int at = 0; at < std::ssize(parents); ++at) {
    tree.Person(Numbered(at), "Lee /Wren/", 1 - at % 2);
    if (parents[at][0] >= 0) children[parents[at]].emplace_back(Numbered(at));
  }
  for (const auto& [couple, own] : children)
    tree.Family(absl::StrCat("F", couple[0], "-", couple[1]), Numbered(couple[0]),
                Numbered(couple[1]), own);
  return tree;
}

// Few people, so that cousins marry, generations overlap and there are half siblings.
ParentsByNumber SmallVillage(uint32_t seed) {
  std::mt19937 random(seed);
  ParentsByNumber parents(6, {-1, -1});
  for (int at = 6; at < 24; ++at) {
    const auto recent = [&](int sex) {
      return 2 * std::max(0, at / 2 - 1 - static_cast<int>(random() % 4)) + sex;
    };
    parents.push_back(random() % 3 == 0 ? parents.back() : std::array{recent(0), recent(1)});
  }
  return parents;
}

double PlainKinship(const ParentsByNumber& parents, int a, int b) {
  if (a < b) std::swap(a, b);
  if (b < 0) return 0;
  const auto [father, mother] = parents[a];
  if (a == b) return (1 + PlainKinship(parents, father, mother)) / 2;
  return (PlainKinship(parents, father, b) + PlainKinship(parents, mother, b)) / 2;
}

// Each way up as the people and couples on it. A couple has a number above 100.
void ListAscents(const ParentsByNumber& parents, std::vector<int> path,
                 std::vector<std::vector<int>>& all) {
  all.push_back(path);
  const std::array<int, 2> couple = parents[path.back()];
  if (couple[0] < 0) return;
  path.push_back(100 * (couple[0] + 1) + couple[1]);
  all.push_back(path);
  path.emplace_back();
  for (const int parent : couple) {
    path.back() = parent;
    ListAscents(parents, path, all);
  }
}

int PlainCountOfLines(const ParentsByNumber& parents, int a, int b) {
  std::vector<std::vector<int>> ours, theirs;
  ListAscents(parents, {a}, ours);
  ListAscents(parents, {b}, theirs);
  int count = 0;
  for (const std::vector<int>& up : ours) {
    for (const std::vector<int>& down : theirs) {
      if (up.back() == down.back() && std::ranges::find_first_of(up, down) == up.end() - 1) ++count;
    }
  }
  return count;
}

Json AllLinesOf(ResearchTree& tree, int a, int b) {
  return tree.Ask(
      "trace_kinship",
      {{"person1", Numbered(a)}, {"person2", Numbered(b)}, {"all", true}, {"limit", 200}});
}

TEST(AllLinesTest, EqualTheListOfAllPathsAndWrightsCoefficient) {
  int paths_seen = 0;
  for (uint32_t seed = 1; seed <= 6; ++seed) {
    const ParentsByNumber parents = SmallVillage(seed);
    ResearchTree tree(TreeOfNumbers(parents));
    for (const auto [a, b] : {std::pair(23, 22), {20, 23}, {21, 12}, {9, 19}, {0, 1}}) {
      const Json answer = AllLinesOf(tree, a, b);
      int paths = 0;
      for (const Json& line : answer["lines"]) paths += line.value("paths", 1);
      EXPECT_EQ(paths, PlainCountOfLines(parents, a, b)) << seed << ": " << a << " " << b;
      EXPECT_NEAR(answer["coefficient"].get<double>(),
                  PlainKinship(parents, a, b) /
                      std::sqrt(PlainKinship(parents, a, a) * PlainKinship(parents, b, b)),
                  1e-12);
      paths_seen += paths;
    }
  }
  EXPECT_GT(paths_seen, 100);
}

TEST(AllLinesTest, SixtyGenerationsOfDoubleCousinsAreCountedAndNotListed) {
  ParentsByNumber parents(8, {-1, -1});
  for (int at = 8; at < 8 * 60; ++at) {
    const int before = at / 8 * 8 - 8, couple = at % 8 / 2;
    parents.push_back({before + 2 * couple, before + 2 * ((couple + 1) % 4) + 1});
  }
  ResearchTree tree(TreeOfNumbers(parents));
  EXPECT_TRUE(Fits(AllLinesOf(tree, 8 * 60 - 1, 8 * 60 - 3)["lines"][0],
                   R"({"relationship": "first cousin"})"));
}

void Households(TreeBuilder& tree) {
  for (const char* id : {"grandpa", "dad", "uncle", "me", "half", "son", "ward", "inlaw", "boy"})
    tree.Man(id, "Tom /Quill/");
  for (const char* id : {"granny", "mum", "aunt", "other", "sister", "cousin", "stranger"})
    tree.Woman(id, "Ann /Quill/");
  tree.Family("F1", "grandpa", "granny", {"dad", "uncle", "aunt"});
  tree.Family("F2", "dad", "mum", {"me", "sister"});
  tree.Family("F3", "dad", "other", {"half"}).Event("Marriage");
  tree.Family("F4", "uncle", "", {"cousin", "boy"});
  tree.Family("F5", "me", "cousin",
              {"son", R"({"ref": "ward", "frel": "Adopted", "mrel": "Adopted"})"_json})
      .Event("Marriage");
  tree.Family("F6", "inlaw", "sister").Event("Marriage");
}

TEST(AllLinesTest, NameTheAncestorsAndArePaged) {
  ResearchTree& tree = ResearchTree::Of(Households);
  EXPECT_TRUE(Fits(
      tree.Ask("trace_kinship", {{"person1", "me"}, {"person2", "half"}, {"all", true}}),
      R"json({"coefficient": 0.25, "lines": [{"relationship": "half-brother", "through": ["Tom Quill (dad)"]}]})json"));
  EXPECT_TRUE(Fits(
      tree.AllPages("trace_kinship",
                    {{"person1", "son"}, {"person2", "aunt"}, {"all", true}, {"limit", 1}},
                    "lines"),
      R"json([{"relationship": "great-aunt", "paths": 2, "through": ["*(grandpa)", "*(granny)"]}])json"));
  EXPECT_TRUE(
      Fits(tree.Ask("trace_kinship", {{"person1", "boy"}, {"person2", "cousin"}, {"all", true}}),
           R"({"lines": [{"relationship": "sister"}], "note": "*too low*"})"));
  EXPECT_TRUE(
      Fits(tree.Ask("trace_kinship", {{"person1", "me"}, {"person2", "stranger"}, {"all", true}}),
           R"({"coefficient": 0, "lines": [], "total": 0})"));
}

TEST(RelativesTest, AreFoundByTheWordsThatPeopleUse) {
  for (const auto& [words, people] : std::vector<std::pair<const char*, const char*>>{
           {"aunt", R"([{"id": "aunt", "relationship": "aunt"}])"},
           {"Aunts and uncles", R"(["aunt", "uncle"])"},
           {"1st cousins", R"(["boy", "cousin"])"},
           {"cousin", R"(["boy", "cousin"])"},
           {"siblings", R"([{"id": "half", "relationship": "half-brother"}, "sister"])"},
           {"half sibling", R"(["half"])"},
           {"grandmother", R"(["granny"])"},
           {"ancestors", R"(["dad", "mum", "grandpa", "granny"])"},
           {"descendant", R"(["son"])"},
           {"children", R"(["son"])"},
           {"son by adoption", R"(["ward"])"},
           {"wife", R"([{"id": "cousin", "relationship": "wife"}])"},
           {"brother-in-law", R"(["boy", "inlaw"])"},
           {"step-parent", R"([{"id": "other", "relationship": "stepmother"}])"},
           {"great great great aunt", "[]"}}) {
    const Json found = ResearchTree::Of(Households)
                           .Ask("find_people", {{"related_to", "me"}, {"relationship", words}});
    EXPECT_TRUE(Fits(json::At(found, "people"), people)) << words << found;
  }
}

TEST(RelativesTest, SayWhatIsLeftOutOrWrong) {
  ResearchTree& tree = ResearchTree::Of(Households);
  EXPECT_TRUE(Fits(tree.Ask("find_people", {{"related_to", "me"}, {"relationship", "son"}}),
                   R"({"note": "*Adoption*(ward)*"})"));
  EXPECT_TRUE(
      Fits(tree.Ask("find_people", {{"related_to", "me"}, {"relationship", "maternal aunt"}}),
           R"({"error": "*Use words such as*"})"));
  EXPECT_TRUE(Fits(tree.Ask("find_people", {{"relationship", "aunt"}}),
                   R"({"error": "*needs `related_to`*"})"));
}

TEST(RelativesTest, AreThoseWhomTraceKinshipCallsSo) {
  std::set<std::string> names;
  for (uint32_t seed = 1; seed <= 6; ++seed) {
    ResearchTree tree(TreeOfNumbers(SmallVillage(seed)));
    const std::string me = Numbered(12 + 2 * static_cast<int>(seed) - 1);
    std::map<std::string, std::string> found;
    for (const Json& person : tree.AllPages("find_people", {{"related_to", me}}, "people"))
      found[json::Text(person["id"])] = json::Text(person["relationship"]);
    for (int at = 0; at < 24; ++at) {
      const std::string id = Numbered(at);
      const Json traced = tree.Ask("trace_kinship", {{"person1", me}, {"person2", id}});
      ASSERT_EQ(found.contains(id), id != me && traced["blood"] == true) << seed << id;
      if (!found.contains(id)) continue;
      EXPECT_EQ(found[id], json::Text(traced["relationship"])) << seed << id;
      const Json alike = tree.Ask("find_people", {{"related_to", me}, {"relationship", found[id]}});
      EXPECT_THAT(Dump(alike), HasSubstr(absl::StrCat(R"("id":")", id, "\""))) << found[id];
      names.insert(found[id]);
    }
  }
  EXPECT_GT(names.size(), 15);
}

}  // namespace

}  // namespace gramps_mcp::tree_service::research
