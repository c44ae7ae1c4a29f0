#include "tree-service/toolsets/library/search_query.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "common/base/text.h"
#include "re2/re2.h"
#include "tree-service/toolsets/library/provenance.h"
#include "tree-service/toolsets/library/words.h"

namespace gramps_mcp::tree_service::library {

SearchQuery SearchQuery::Parse(std::string_view text) {
  static const LazyRE2 kPart = {
      R"re((?i)(?:(title|author|tag):\s*)?(?:["“„]([^"“”]*)["“”]|([^\s\p{Z}]+)))re"};
  SearchQuery query;
  std::string filter;
  std::string phrase;
  std::string word;
  while (RE2::FindAndConsume(&text, *kPart, &filter, &phrase, &word)) {
    std::string value = phrase + word;
    std::ranges::replace(value, '\0', ' ');
    absl::AsciiStrToLower(&filter);
    if (filter == "tag") {
      query.tags.push_back(std::move(value));
    } else if (!SpacedWords(value).empty()) {
      (filter.empty() ? query.terms : (filter == "title" ? query.titles : query.authors))
          .push_back(std::move(value));
    }
  }
  return query;
}

SearchFilters::SearchFilters(const Snapshot& records, const SearchQuery& query)
    : records_(records) {
  for (const std::string& title : query.titles)
    AddWords(title, {field::kTitle, field::kAbbrev, field::kDesc});
  for (const std::string& author : query.authors) AddWords(author, {field::kAuthor});
  for (const std::string& name : query.tags) AddTag(name);
}

bool SearchFilters::Admit(const Record& record) {
  const Provenance provenance(records_, record);
  return std::ranges::all_of(filters_, [&](Filter& filter) {
    return std::ranges::any_of(provenance.holders(), [&](const Record* holder) {
      const auto [result, is_new] = filter.results.try_emplace(holder);
      if (is_new) result->second = filter.test(*holder);
      return result->second;
    });
  });
}

void SearchFilters::AddWords(std::string_view text, std::vector<const char*> fields) {
  filters_.push_back(
      {[words = SpacedWords(text), fields = std::move(fields)](const Record& record) {
        return std::ranges::any_of(fields, [&](const char* field) {
          return absl::StrContains(SpacedWords(record[field].text()), words);
        });
      }});
}

void SearchFilters::AddTag(std::string_view name) {
  std::set<std::string_view> handles;
  for (const SharedRecord& tag : records_.All(model::RecordType::kTag).items()) {
    if (Fold(tag->id()) == Fold(name)) handles.insert(tag->handle());
  }
  filters_.push_back({[handles = std::move(handles)](const Record& record) {
    for (const std::string_view tag : record.as<model::AnyRecord>().tags()) {
      if (handles.contains(tag)) return true;
    }
    return false;
  }});
}

}  // namespace gramps_mcp::tree_service::library
