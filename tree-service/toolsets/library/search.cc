#include "tree-service/toolsets/library/search.h"

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service::library {
namespace {

constexpr size_t kIndexesKept = 16;
constexpr absl::Duration kWaitForTexts = absl::Seconds(3);
constexpr absl::Duration kTimeToTakeTexts = absl::Seconds(4);
constexpr size_t kNamedAtMost = 3;
constexpr size_t kTitleBytes = 300;

std::string_view IdOrHandle(const Record& record) {
  return record.id().empty() ? record.handle() : record.id();
}

// Where a record stands in the library.
class Provenance {
 public:
  struct Reference {
    const Record* source;
    const Record* citation;  // May be null.
  };

  Provenance(const Snapshot& records, const Record& record) : records_(records) { Add(record); }

  // The record itself, and the media, citations and sources that it belongs to.
  const std::vector<const Record*>& holders() const { return holders_; }
  const std::vector<Reference>& references() const { return references_; }

 private:
  void Add(const Record& record) {
    if (!seen_.insert(&record).second) return;
    holders_.push_back(&record);
    if (record.type() == model::RecordType::kSource)
      return references_.push_back({&record, nullptr});
    if (record.type() == model::RecordType::kCitation) {
      const SharedRecord& source =
          records_.Find(model::RecordType::kSource, record["source_handle"].text());
      if (!source) return;
      if (seen_.insert(source.get()).second) holders_.push_back(source.get());
      return references_.push_back({source.get(), &record});
    }
    // Citations come before sources, and say more.
    for (const Record* from : records_.Referrers(record.handle())) {
      if (from->type() == model::RecordType::kCitation ||
          from->type() == model::RecordType::kSource || from->type() == model::RecordType::kMedia) {
        Add(*from);
      }
    }
    for (const model::Packed handle : record["citation_list"]) {
      if (const SharedRecord& citation = records_.Find(model::RecordType::kCitation, handle.text()))
        Add(*citation);
    }
  }

  const Snapshot& records_;
  std::set<const Record*> seen_;
  std::vector<const Record*> holders_;
  std::vector<Reference> references_;
};

// Each filter must be met by a record or by one that it belongs to.
class Filters {
 public:
  Filters(const Snapshot& records, const SearchQuery& query) : records_(records) {
    for (const std::string& title : query.titles) AddWords(title, {"title", "abbrev", "desc"});
    for (const std::string& author : query.authors) AddWords(author, {"author"});
    for (const std::string& name : query.tags) AddTag(name);
  }

  bool Admit(const Record& record) {
    const Provenance provenance(records_, record);
    return std::ranges::all_of(filters_, [&](Filter& filter) {
      return std::ranges::any_of(provenance.holders(), [&](const Record* holder) {
        const auto [verdict, is_new] = filter.verdicts.try_emplace(holder);
        if (is_new) verdict->second = filter.test(*holder);
        return verdict->second;
      });
    });
  }

 private:
  struct Filter {
    std::function<bool(const Record&)> test;
    absl::flat_hash_map<const Record*, bool> verdicts;
  };

  void AddWords(std::string_view text, std::vector<const char*> fields) {
    filters_.push_back(
        {[words = SpacedWords(text), fields = std::move(fields)](const Record& record) {
          return std::ranges::any_of(fields, [&](const char* field) {
            return absl::StrContains(SpacedWords(record[field].text()), words);
          });
        }});
  }

  void AddTag(std::string_view name) {
    std::set<std::string_view> handles;
    for (const SharedRecord& tag : records_.All(model::RecordType::kTag).items()) {
      if (Fold(tag->id()) == Fold(name)) handles.insert(tag->handle());
    }
    filters_.push_back({[handles = std::move(handles)](const Record& record) {
      for (const model::Packed tag : record["tag_list"]) {
        if (handles.contains(tag.text())) return true;
      }
      return false;
    }});
  }

  const Snapshot& records_;
  std::vector<Filter> filters_;
};

Json HitOf(const View& view, const SearchIndex::Match& match, const std::string& snippet) {
  const Record& record = *match.record;
  const Phrases phrases(view.genealogy());
  const bool is_note = record.type() == model::RecordType::kNote;
  Json hit = {
      {"id", IdOrHandle(record)},
      {"type", model::NamesOf(record.type()).noun},
      {"title",
       Shorten(is_note ? std::string(record["type"].text()) : phrases.Title(record), kTitleBytes)},
      {"media_type", record["mime"].text()},
      {"snippet", snippet}};
  if (match.page > 0) hit["page"] = match.page;
  const Provenance provenance(view.records(), record);
  for (const auto& [source, citation] : provenance.references() | std::views::take(kNamedAtMost)) {
    hit["cite"].push_back(WithoutBlanks(
        {{"source", IdOrHandle(*source)},
         {"title", Shorten(phrases.Title(*source), kTitleBytes)},
         {"author", Shorten((*source)["author"].text(), kTitleBytes)},
         {"citation", citation ? IdOrHandle(*citation) : ""},
         {"page", citation ? Shorten((*citation)["page"].text(), kTitleBytes) : ""}}));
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
  if (!backlog.waiting.empty()) {
    sentences.push_back(absl::StrCat("Indexing is incomplete: the text of ", backlog.waiting.size(),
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

// `unfiltered` is how many matches the filters turned away.
std::string WhyNothing(SearchIndex& index, const SearchQuery& query, size_t unfiltered) {
  if (query.terms.empty() && !query.filters()) return "The query has no word to search for.";
  if (query.filters() && unfiltered > 0) {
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
  return absl::StrCat("No source, citation, note or page has all of: ", absl::StrJoin(tried, ", "),
                      ". Try fewer words or other spellings. Scans are found only by their titles, "
                      "and people with find_people.");
}

}  // namespace

absl::StatusOr<Json> LibrarySearch::Search(const std::string& tree, const View& view,
                                           const SearchQuery& query, const catalog::Paging& paging,
                                           const Deadline& deadline) {
  const std::shared_ptr<Kept> kept = IndexFor(tree, view.hiding());
  ASSIGN_OR_RETURN(Semaphore::Permit turn, kept->turn.Take(deadline));
  ASSIGN_OR_RETURN(SearchIndex::Backlog backlog, Refresh(*kept, view, deadline));
  if (!backlog.waiting.empty()) {
    turn.reset();
    texts_.Await(backlog.waiting, ExtractionQueue::Need::kForIndex, deadline.Within(kWaitForTexts));
    ASSIGN_OR_RETURN(turn, kept->turn.Take(deadline));
    ASSIGN_OR_RETURN(backlog, Refresh(*kept, view, deadline));
  }

  SearchIndex& index = *kept->index;
  std::vector<SearchIndex::Match> matches;
  if (!query.terms.empty() || query.filters()) {
    ASSIGN_OR_RETURN(matches, index.Find(query.terms));
  }
  const size_t unfiltered = matches.size();
  if (query.filters()) {
    Filters filters(view.records(), query);
    std::erase_if(matches, [&](const auto& match) { return !filters.Admit(*match.record); });
  }
  Json result = paging.Page("hits", matches, [&](const SearchIndex::Match& match) {
    return HitOf(view, match, index.Snippet(match, query.terms));
  });
  if (matches.empty()) result["note"] = WhyNothing(index, query, unfiltered);
  if (const std::string gaps = BacklogInWords(backlog); !gaps.empty()) result["incomplete"] = gaps;
  return result;
}

std::shared_ptr<LibrarySearch::Kept> LibrarySearch::IndexFor(const std::string& tree,
                                                             PrivacyPolicy hiding) {
  const std::tuple key(tree, hiding.private_records, hiding.living);
  const MutexLock lock(mutex_);
  const auto found = std::ranges::find(kept_, key, &Kept::key);
  if (found != kept_.end()) {
    kept_.splice(kept_.begin(), kept_, found);
  } else {
    kept_.emplace_front(std::make_shared<Kept>())->key = key;
    if (kept_.size() > kIndexesKept) kept_.pop_back();
  }
  return kept_.front();
}

absl::StatusOr<SearchIndex::Backlog> LibrarySearch::Refresh(Kept& kept, const View& view,
                                                            const Deadline& deadline) {
  if (!kept.index) {
    ASSIGN_OR_RETURN(kept.index, SearchIndex::Make(std::get<std::string>(kept.key)));
  }
  if (absl::Status followed = kept.index->Follow(view); !followed.ok()) {
    kept.index.reset();
    return followed;
  }
  return kept.index->TakeTexts(texts_, deadline.Within(kTimeToTakeTexts));
}

}  // namespace gramps_mcp::tree_service::library
