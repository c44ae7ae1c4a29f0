#include "tree-service/toolsets/read/imitation/answers.h"

#include "tests/unit/tree-service/support/served_tree.h"

namespace gramps_mcp::tree_service::read {
namespace {

const Snapshot& ThreeGenerations() {
  static const std::shared_ptr<const Snapshot> kSnapshot = [] {
    TreeBuilder tree;
    tree.Man("I1", "Abel /Wren/").Born("1800");
    tree.Woman("I2", "Ada /Quill/").Born("1790");
    tree.Man("I3", "Ben /Wren/");
    tree.Woman("I4", "Bea /Yew/");
    tree.Man("I5", "Cy /Zane/");
    tree.Woman("I6", "Cat /Young/");
    tree.Woman("I7", "Eve /Ash/");
    tree.Man("I8", "Hal /Xu/");
    tree.Man("I9", "Sam /Zorn/");
    tree.Man("IX", "Lost /Zyl/").Append("parent_family_list", "F9");
    tree.Family("F1", "I1", "I2", {"I3", "I4"}).Set({{"type", "Married"}});
    tree.Family("F2", "I3", "", {"I5", R"({"ref": "I9", "frel": "Stepchild"})"_json});
    tree.Family("F3", "", "I4", {"I6"});
    tree.Family("F4", "I1", "I7", {"I8"}).Set({{"type", "Married"}}).Event("Divorce");
    tree.Add(model::RecordType::kTag, "Todo");
    tree.Source("S1", "Rolls").Append("tag_list", "Todo");
    tree.Citation("C1", "S1", "p. 3");
    tree.Note("N1", "One").Set({{"gramps_id", "N"}});
    tree.Note("N2", "Two").Set({{"gramps_id", "N"}});
    return SnapshotOf(tree);
  }();
  return *kSnapshot;
}

std::optional<gramps::GrampsReply> AnswerTo(std::string_view url, const FastPaths& off = {}) {
  const std::pair<std::string, std::string> parts = absl::StrSplit(url, '?');
  gramps::GrampsRequest request{.path = parts.first};
  for (const std::string_view parameter : absl::StrSplit(parts.second, '&', absl::SkipEmpty()))
    request.query.push_back(absl::StrSplit(parameter, '='));
  return AnswerFromMemory(ThreeGenerations(), request, off);
}

struct AnswerCase {
  const char* name;
  const char* url;
  const char* expected = nullptr;
};

std::string NameOfAnswer(const testing::TestParamInfo<AnswerCase>& info) { return info.param.name; }

class MemoryAnswerTest : public testing::TestWithParam<AnswerCase> {};

// Without an expected body, the request must be left to Gramps.
TEST_P(MemoryAnswerTest, Gives) {
  const std::optional<gramps::GrampsReply> reply = AnswerTo(GetParam().url);
  ASSERT_EQ(reply.has_value(), GetParam().expected != nullptr);
  if (reply) EXPECT_EQ(ParseOrNull(reply->body), ParseOrNull(GetParam().expected));
}

constexpr AnswerCase kAnswers[] = {
    {"ChosenKeys", "/sources/hS1?keys=title,author", R"({"title": "Rolls", "author": ""})"},
    {"SkippedKeys", "/sources/hS1?keys=title,author&skipkeys=title", R"({"author": ""})"},
    {"Stripped", "/sources/hS1?keys=title,author,note_list&strip=true", R"({"title": "Rolls"})"},
    {"TypeAsItsName", "/families/hF1?keys=type", R"({"type": "Married"})"},
    {"Backlinks", "/people/hI1?keys=backlinks&backlinks=true",
     R"({"backlinks": {"family": ["hF1", "hF4"]}})"},
    {"ExtendedByNobody", "/families/hF2?keys=extended&extend=mother_handle",
     R"({"extended": {"mother": {}}})"},
    {"UnknownHandle", "/people/nobody", R"({"code": 404, "status": "Not Found"})"},
    {"ById", "/people/?gramps_id=I2&keys=handle", R"([{"handle": "hI2"}])"},
    {"HandlesInTheirOrder", "/people/?handles=hI3,nobody,hI1&keys=gramps_id",
     R"([{"gramps_id": "I3"}, {"gramps_id": "I1"}])"},
    {"PeopleBySurname", "/people/?page=1&pagesize=2&keys=gramps_id",
     R"([{"gramps_id": "I7"}, {"gramps_id": "I2"}])"},
    {"SecondPageInReverse", "/people/?page=2&pagesize=2&sort=-gramps_id&keys=gramps_id",
     R"([{"gramps_id": "I8"}, {"gramps_id": "I7"}])"},
    {"LatestBirthFirst", "/people/?page=1&pagesize=2&sort=-birth&keys=gramps_id",
     R"([{"gramps_id": "I1"}, {"gramps_id": "I2"}])"},
    {"PageBeyondTheEnd", "/people/?page=9", "[]"},
    {"DistancesOfARelation", "/relations/hI5/hI4",
     R"({"relationship_string": "aunt", "distance_common_origin": 2, "distance_common_other": 1})"},
    {"AllRelations", "/relations/hI5/hI6/all",
     R"([{"relationship_string": "first cousin", "common_ancestors": ["hI1", "hI2"]}])"},
    {"NoRelations", "/relations/hI2/hI7/all", "[{}]"},
    {"NotForAProfile", "/people/hI1?profile=self"},
    {"NotForAWholeTable", "/people/"},
    {"NotForASortThatDependsOnSettings", "/people/?page=1&sort=name"},
    {"NotForASharedId", "/notes/?gramps_id=N"},
    {"NotForExtendingABrokenLink", "/people/hIX?extend=all"},
    {"NotForARelationOverABrokenLink", "/relations/hIX/hI1"},
    {"NotForARelationInGerman", "/relations/hI3/hI1?locale=de"},
};
INSTANTIATE_TEST_SUITE_P(Read, MemoryAnswerTest, testing::ValuesIn(kAnswers), NameOfAnswer);

class RelationNameTest : public testing::TestWithParam<AnswerCase> {};

TEST_P(RelationNameTest, IsGramps) {
  EXPECT_EQ(ParseOrNull(AnswerTo(GetParam().url).value().body)["relationship_string"],
            GetParam().expected);
}

constexpr AnswerCase kRelations[] = {
    {"Father", "/relations/hI3/hI1", "father"},
    {"Granddaughter", "/relations/hI2/hI6", "granddaughter"},
    {"Sister", "/relations/hI3/hI4", "sister"},
    {"HalfBrother", "/relations/hI4/hI8", "half-brother"},
    {"Nephew", "/relations/hI4/hI5", "nephew"},
    {"Stepfather", "/relations/hI9/hI3", "stepfather"},
    {"Wife", "/relations/hI1/hI2", "wife"},
    {"FormerHusband", "/relations/hI7/hI1", "ex-husband"},
    {"NoneWithinTheDepth", "/relations/hI5/hI6?depth=2", ""},
};
INSTANTIATE_TEST_SUITE_P(Read, RelationNameTest, testing::ValuesIn(kRelations), NameOfAnswer);

TEST(AnswerFromMemoryTest, ListHasTheTotalOfAllPages) {
  EXPECT_EQ(AnswerTo("/people/?page=1&pagesize=2").value().total, 10);
}

TEST(AnswerFromMemoryTest, SourceOfACitationIsExtendedInItsTurn) {
  Json citation = ParseOrNull(AnswerTo("/citations/hC1?extend=all").value().body);
  EXPECT_EQ(citation["extended"]["source"]["extended"]["tags"][0]["name"], "Todo");
}

TEST(AnswerFromMemoryTest, FastPathThatIsOffLeavesOnlyItsOwnReadsToGramps) {
  for (const auto& [path, url] : {std::pair(FastPath::kExtend, "/people/hI1?extend=all"),
                                  std::pair(FastPath::kBacklinks, "/people/hI1?backlinks=true"),
                                  std::pair(FastPath::kLists, "/people/?page=1"),
                                  std::pair(FastPath::kRelations, "/relations/hI3/hI1")}) {
    EXPECT_TRUE(AnswerTo(url)) << url;
    EXPECT_FALSE(AnswerTo(url, {path})) << url;
    EXPECT_FALSE(AnswerTo(url, {FastPath::kRecords})) << url;
    EXPECT_TRUE(AnswerTo("/people/hI1", {path})) << url;
  }
}

}  // namespace
}  // namespace gramps_mcp::tree_service::read
