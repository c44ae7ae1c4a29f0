#pragma once

#include <list>

#include "common/tools/paging.h"
#include "tree-service/library/index.h"
#include "tree-service/library/words.h"

namespace gramps_mcp::library {

// Answers `search_library`, from one index for each tree and way of hiding. Safe for concurrent
// use.
class LibrarySearch {
 public:
  explicit LibrarySearch(Texts& texts) : texts_(texts) {}  // `texts` must outlive this object.

  absl::StatusOr<Json> Search(const std::string& tree, const View& view, const SearchQuery& query,
                              const Paging& paging, const Deadline& deadline);

 private:
  struct Kept {
    std::tuple<std::string, bool, bool> key;
    Slots turn{1};
    std::unique_ptr<SearchIndex> index;  // For whoever has the turn.
  };

  std::shared_ptr<Kept> IndexFor(const std::string& tree, Hiding hiding);
  // The caller must have the turn.
  absl::StatusOr<SearchIndex::Backlog> Refresh(Kept& kept, const View& view,
                                               const Deadline& deadline);

  Texts& texts_;
  Mutex mutex_;
  std::list<std::shared_ptr<Kept>> kept_ ABSL_GUARDED_BY(mutex_);  // The last used first.
};

}  // namespace gramps_mcp::library
