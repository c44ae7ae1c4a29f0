#pragma once

#include <functional>

#include "absl/container/flat_hash_map.h"
#include "tree-service/snapshot/snapshot.h"

namespace gramps_mcp::tree_service::library {

struct SearchQuery {
  // Never fails: whatever is not a "phrase" or a filter is text.
  static SearchQuery Parse(std::string_view text);

  bool has_filters() const { return !titles.empty() || !authors.empty() || !tags.empty(); }

  // All as typed. Each term has a word.
  std::vector<std::string> terms;
  std::vector<std::string> titles;
  std::vector<std::string> authors;
  std::vector<std::string> tags;
};

// A query's filters. Each must be met by a record or by one that the record belongs to.
class SearchFilters {
 public:
  // `records` must outlive this object.
  SearchFilters(const Snapshot& records, const SearchQuery& query);

  bool Admit(const Record& record);

 private:
  struct Filter {
    std::function<bool(const Record&)> test;
    absl::flat_hash_map<const Record*, bool> results;  // Of `test`, since hits share sources.
  };

  void AddWords(std::string_view text, std::vector<const char*> fields);
  void AddTag(std::string_view name);

  const Snapshot& records_;
  std::vector<Filter> filters_;
};

}  // namespace gramps_mcp::tree_service::library
