#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "tree-service/toolsets/library/library.h"
#include "tree-service/toolsets/library/provenance.h"
#include "tree-service/toolsets/library/search_query.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service::library {
namespace {

constexpr int kUsualHits = 10;
constexpr int kMostHits = 50;
constexpr size_t kNamedAtMost = 3;
constexpr size_t kTitleBytes = 300;

struct SearchArguments : catalog::Arguments {
  std::string query =
      Required("query", schema::ShortString("Words, all of which must occur; \"a phrase\"; "
                                            "filters title:, author:, tag:\"To do\".",
                                            500));
  catalog::PageRequest page = Page(catalog::Paging::LimitSchema(kUsualHits, kMostHits));
};

std::string_view IdOrHandle(const Record& record) {
  return record.id().empty() ? record.handle() : record.id();
}

Json HitOf(const View& view, const SearchIndex::Match& match, const std::string& snippet) {
  const Record& record = *match.record;
  const Phrases phrases(view.genealogy());
  const bool is_note = record.type() == model::RecordType::kNote;
  Json hit = {{"id", IdOrHandle(record)},
              {"type", model::NamesOf(record.type()).noun},
              {"title", Shorten(is_note ? std::string(record.as<model::Note>().type())
                                        : phrases.Title(record),
                                kTitleBytes)},
              {"media_type", record.as<model::Media>().mime()},
              {"snippet", snippet}};
  if (match.page > 0) hit["page"] = match.page;
  if (match.is_machine_read) hit["machine_read"] = true;
  for (const Record* scan : ScansOf(view.records(), record) | std::views::take(kNamedAtMost))
    hit["scans"].push_back(
        {{"id", IdOrHandle(*scan)}, {"title", Shorten(phrases.Title(*scan), kTitleBytes)}});
  const Provenance provenance(view.records(), record);
  for (const auto& [source, citation] : provenance.references() | std::views::take(kNamedAtMost)) {
    hit["cite"].push_back(WithoutBlanks(
        {{"source", IdOrHandle(*source)},
         {"title", Shorten(phrases.Title(*source), kTitleBytes)},
         {"author", Shorten(source->as<model::Source>().author(), kTitleBytes)},
         {"citation", citation ? IdOrHandle(*citation) : ""},
         {"page", citation ? Shorten(citation->as<model::Citation>().page(), kTitleBytes) : ""}}));
  }
  if (record.type() != model::RecordType::kSource) {
    Json& about = hit["about"];
    for (const Record* from : view.records().Referrers(record.handle())) {
      if (about.size() < kNamedAtMost && !absl::c_contains(provenance.holders(), from))
        about.push_back(phrases.Label(*from));
    }
  }
  return WithoutBlanks(std::move(hit));
}

std::string BacklogInWords(const SearchIndex::Backlog& backlog) {
  std::vector<std::string> sentences;
  if (backlog.unfinished > 0) {
    sentences.push_back(absl::StrCat("Indexing is incomplete: the text of ", backlog.unfinished,
                                     " of ", Counted(backlog.documents, "document", "documents"),
                                     " is still being read. Search again shortly."));
  }
  if (!backlog.failed.empty()) {
    sentences.push_back(absl::StrCat("The text of ",
                                     Counted(backlog.failed.size(), "document", "documents"),
                                     " could not be read, and was not searched."));
  }
  for (const auto& [media, failure] : backlog.failed | std::views::take(kNamedAtMost))
    sentences.push_back(absl::StrCat(IdOrHandle(*media), ": ", failure.message()));
  return absl::StrJoin(sentences, " ");
}

// `unfiltered` is how many matches there were before the filters.
std::string ExplainNoHits(SearchIndex& index, const SearchQuery& query, size_t unfiltered,
                          bool reads_scans) {
  if (query.terms.empty() && !query.has_filters()) return "The query has no word to search for.";
  if (query.has_filters() && unfiltered > 0) {
    return absl::StrCat(
        query.terms.empty() ? "Nothing passes the filters."
                            : absl::StrCat("The words have ", Counted(unfiltered, "hit", "hits"),
                                           ", but none passes the filters."),
        " title: and author: take whole words, and tag: a tag's whole name, in quotes if it has "
        "spaces.");
  }
  std::vector<std::string> tried;
  for (const std::string& term : query.terms) {
    const absl::StatusOr<std::vector<SearchIndex::Match>> alone = index.Find({term});
    if (alone.ok())
      tried.push_back(absl::StrCat(Quote(term), " (", Counted(alone->size(), "hit", "hits"), ")"));
  }
  return absl::StrCat(
      "No source, citation, note or page has all of: ", absl::StrJoin(tried, ", "),
      ". Try fewer words or other spellings. ", reads_scans ? "Handwritten scans" : "Scans",
      " are found only by their titles and Transcript notes, and people with find_people.");
}

absl::StatusOr<catalog::ToolResult> SearchLibrary(Library& library, const catalog::ToolCall& call,
                                                  const SearchArguments& arguments) {
  ASSIGN_OR_RETURN(const catalog::Paging paging, catalog::Paging::Of(arguments.page, kUsualHits));
  ASSIGN_OR_RETURN(const SharedView view, library.reader().OpenView(call));
  const auto query = SearchQuery::Parse(arguments.query);
  ASSIGN_OR_RETURN(const IndexPool::Lease lease,
                   library.indexes().Acquire(call.tree, view, call.call.deadline));
  SearchIndex& index = *lease.index;
  std::vector<SearchIndex::Match> matches;
  if (!query.terms.empty() || query.has_filters()) {
    ASSIGN_OR_RETURN(matches, index.Find(query.terms));
  }
  const size_t unfiltered = matches.size();
  if (query.has_filters()) {
    SearchFilters filters(view->records(), query);
    std::erase_if(matches, [&](const auto& match) { return !filters.Admit(*match.record); });
  }
  Json result = paging.Page("hits", matches, [&](const SearchIndex::Match& match) {
    return HitOf(*view, match, index.Snippet(match, query.terms));
  });
  if (matches.empty())
    result["note"] = ExplainNoHits(index, query, unfiltered, library.files().reads_scans());
  if (const std::string gaps = BacklogInWords(lease.backlog); !gaps.empty())
    result["incomplete"] = gaps;
  return catalog::StructuredResult(result);
}

catalog::Tool SearchLibraryTool(Library& library) {
  return catalog::WithArguments<SearchArguments>(
      {.name = "search_library",
       .title = "Search the library",
       .description =
           "Ranked full-text search of sources, citations, notes, media titles and the text of "
           "documents and printed scans. A hit has a snippet, the file's `page` for read_document, "
           "and "
           "the source and page to `cite`.",
       .output_schema = catalog::Paging::ResultSchema({{"hits", schema::List(schema::Of("object"))},
                                                       {"note", schema::String()},
                                                       {"incomplete", schema::String()}})},
      std::bind_front(SearchLibrary, std::ref(library)));
}

const catalog::Listed<Library> kSearchLibrary(1, SearchLibraryTool);

}  // namespace

}  // namespace gramps_mcp::tree_service::library
