#include "tree-service/toolsets/library/search_index.h"

#include <random>

#include "tests/unit/tree-service/support/served_tree.h"

namespace gramps_mcp::tree_service::library {
namespace {

constexpr std::array<const char*, 3> kIndexedWords = {"ash", "birch", "cedar"};

// Adds, replaces or deletes one of a few records, so that edits often meet earlier ones.
void EditAtRandom(TreeBuilder& tree, std::mt19937& random) {
  const auto id = [&](const char* prefix) { return absl::StrCat(prefix, random() % 2); };
  const auto word = [&] { return std::string(kIndexedWords[random() % kIndexedWords.size()]); };
  const Json privacy = {{"private", random() % 4 == 0}};
  const std::string source = id("S"), citation = id("C"), note = id("N"), media = id("O");
  switch (random() % 10) {
    case 0:
    case 1:
      tree.Source(source, word()).Set(privacy);
      break;
    case 2:
      tree.Citation(citation, source, word()).Set(privacy);
      break;
    case 3:
      tree.Note(note, word()).Set(privacy);
      break;
    case 4:
      tree.Add(model::RecordType::kMedia, media,
               {{"desc", word()},
                {"checksum", word()},
                {"mime", random() % 3 == 0 ? "image/png" : "text/plain"}})
          .Set(privacy);
      break;
    case 5:
    case 6:  // Who counts as living decides whether their notes, citations and media are hidden.
      tree.Remove(model::RecordType::kEvent, "I1-Birth");
      tree.Man("I1", "Abel /Wren/")
          .Born(random() % 2 == 0 ? "1800" : "2020")
          .Append("note_list", note)
          .Append("citation_list", citation)
          .Append("media_list", media);
      break;
    case 7:
      tree.Remove(model::RecordType::kSource, source);
      break;
    case 8:
      tree.Remove(model::RecordType::kCitation, citation);
      break;
    default:
      tree.Remove(model::RecordType::kNote, note);
      tree.Remove(model::RecordType::kMedia, media);
  }
}

// All that `index` says once it has followed `view`.
std::string AnswersOf(SearchIndex& index, const SharedView& view, ExtractionQueue& texts) {
  EXPECT_THAT(index.Follow(view), IsOk());
  texts.Await(index.TakeTexts(Deadline::Never()).waiting, ExtractionQueue::Priority::kIndexing,
              Deadline::Never());
  std::string answers = absl::StrCat(index.TakeTexts(Deadline::Never()).documents, " documents");
  for (const char* query : {"", "ash", "birch", "cedar", "ash birch", "ash cedar", "birch cedar"}) {
    const std::vector<std::string> terms = absl::StrSplit(query, ' ', absl::SkipEmpty());
    absl::StrAppend(&answers, "\n", query, ":");
    for (const SearchIndex::Match& match : Must(index.Find(terms))) {
      EXPECT_EQ(match.record,
                view->records().Find(match.record->type(), match.record->handle()).get());
      absl::StrAppend(&answers, " ", match.record->id(), " p", match.page, " ",
                      index.Snippet(match, terms));
    }
  }
  return answers;
}

class SearchIndexTest : public testing::TestWithParam<std::tuple<bool, bool>> {};

TEST_P(SearchIndexTest, UpdatedEqualsRebuilt) {
  const PrivacyPolicy policy{std::get<0>(GetParam()), std::get<1>(GetParam())};
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must be repeatable.
  std::mt19937 random(14 +
                      testing::UnitTest::GetInstance()->random_seed() * GTEST_FLAG_GET(shuffle));
  TreeBuilder tree;
  ServedTree served;
  served.on_gramps = [](const gramps::GrampsRequest& /*request*/) {
    return gramps::GrampsReply{200, "text/plain", "ash\fbirch birch"};
  };
  MediaFiles files(served.reader().trees(), {served.reader().store(), served.clock()}, {});
  ExtractionQueue texts(files, "", served.clock());
  const std::unique_ptr<SearchIndex> updated = Must(SearchIndex::Make("test", texts));
  std::set<std::string> distinct;
  for (int step = 0; step < 30; ++step) {
    for (size_t edits = 1 + random() % 3; edits > 0; --edits) EditAtRandom(tree, random);
    served.Update(tree);
    if (random() % 5 == 0) updated->ReleaseRecordsIfViewIsGone();
    const SharedView view = served.view(policy);
    const std::string rebuilt = AnswersOf(*Must(SearchIndex::Make("test", texts)), view, texts);
    ASSERT_EQ(AnswersOf(*updated, view, texts), rebuilt) << "step " << step;
    distinct.insert(rebuilt);
  }
  EXPECT_GT(distinct.size(), 5);
}

INSTANTIATE_TEST_SUITE_P(Library, SearchIndexTest,
                         testing::Combine(testing::Bool(), testing::Bool()), [](const auto& info) {
                           return absl::StrCat(
                               std::get<0>(info.param) ? "PrivateHidden" : "PrivateShown",
                               std::get<1>(info.param) ? "LivingHidden" : "LivingShown");
                         });

}  // namespace
}  // namespace gramps_mcp::tree_service::library
