#include "absl/algorithm/container.h"
#include "absl/strings/str_split.h"
#include "tree-service/toolsets/notebook/toolset.h"

namespace gramps_mcp::tree_service::notebook {
namespace {

constexpr int kHitsPerCall = 20;
constexpr size_t kSnippetBytes = 240;

struct SearchResearchArguments : catalog::Arguments {
  std::string query = Required("query", schema::ShortString("Words, or their beginnings."));
  std::optional<std::string> cursor = Optional("cursor", catalog::Paging::CursorSchema());
};

int Occurrences(const std::vector<std::string>& words, const std::string& sought) {
  return static_cast<int>(
      absl::c_count_if(words, [&](const std::string& word) { return word.starts_with(sought); }));
}

// A piece of `text` that starts a little before the first word that matches.
std::string SnippetOf(const std::string& text, const std::vector<std::string>& sought) {
  constexpr size_t kWordsBefore = 8;
  const std::vector<std::string_view> pieces =
      absl::StrSplit(text, absl::ByAsciiWhitespace(), absl::SkipEmpty());
  const auto hit = absl::c_find_if(pieces, [&](std::string_view piece) {
    return absl::c_any_of(sought, [words = PlainWords(piece)](const std::string& word) {
      return Occurrences(words, word) > 0;
    });
  });
  const size_t at = hit == pieces.end() ? 0 : hit - pieces.begin();
  const size_t start = at <= kWordsBefore ? 0 : pieces[at - kWordsBefore].data() - text.data();
  return absl::StrCat(start > 0 ? "…" : "",
                      Shorten(std::string_view(text).substr(start), kSnippetBytes));
}

absl::StatusOr<Json> SearchResearch(ResearchPages& research,
                                    const SearchResearchArguments& arguments) {
  ASSIGN_OR_RETURN(
      const catalog::Paging paging,
      catalog::Paging::Of(catalog::PageRequest{.cursor = arguments.cursor}, kHitsPerCall));
  const std::vector<std::string> sought = PlainWords(arguments.query);
  if (sought.empty()) return Invalid("`query` has no word to look for.");
  ASSIGN_OR_RETURN(const std::vector<v1::ResearchPage> pages, research.VisiblePages());
  std::vector<std::pair<int, const v1::ResearchPage*>> hits;
  for (const v1::ResearchPage& page : std::views::reverse(pages)) {
    const std::vector<std::string> title = PlainWords(page.title()), text = PlainWords(page.text());
    int score = 0;
    const bool has_all = absl::c_all_of(sought, [&](const std::string& word) {
      const int points = 10 * Occurrences(title, word) + std::min(5, Occurrences(text, word));
      score += points;
      return points > 0;
    });
    if (has_all) hits.emplace_back(score, &page);
  }
  std::ranges::stable_sort(hits, std::greater(), [](const auto& hit) { return hit.first; });
  Json result = paging.Page("pages", hits, [&](const auto& hit) {
    Json heading = research.Heading(*hit.second);
    heading["snippet"] = SnippetOf(hit.second->text(), sought);
    return heading;
  });
  if (hits.empty())
    result["note"] = absl::StrCat("None of ", Counted(pages.size(), "page", "pages"),
                                  " has all of these words.");
  return result;
}

catalog::Tool SearchResearchTool(Toolset& toolset) {
  return NotebookTool({.name = "search_research",
                       .title = "Search research",
                       .description = "Finds the notebook's pages that hold all the given words.",
                       .output_schema = catalog::Paging::ResultSchema({{"pages", ObjectList()}})},
                      toolset, SearchResearch);
}

const ListedTool kSearchResearch(3, SearchResearchTool);

}  // namespace
}  // namespace gramps_mcp::tree_service::notebook
