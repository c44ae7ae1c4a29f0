#pragma once

#include <list>

#include "common/catalog/paging.h"
#include "tree-service/toolsets/library/index.h"
#include "tree-service/toolsets/library/words.h"

namespace gramps_mcp::tree_service::library {

// Answers `search_library`, from one index for each tree and way of hiding. Safe for concurrent
// use.
class LibrarySearch {
 public:
  explicit LibrarySearch(ExtractionQueue& texts)
      : texts_(texts) {}  // `texts` must outlive this object.

  absl::StatusOr<Json> Search(const std::string& tree, const View& view, const SearchQuery& query,
                              const catalog::Paging& paging, const Deadline& deadline);

 private:
  struct Kept {
    std::tuple<std::string, bool, bool> key;
    Semaphore turn{1};
    std::unique_ptr<SearchIndex> index;  // For whoever has the turn.
  };

  std::shared_ptr<Kept> IndexFor(const std::string& tree, PrivacyPolicy hiding);
  // The caller must have the turn.
  absl::StatusOr<SearchIndex::Backlog> Refresh(Kept& kept, const View& view,
                                               const Deadline& deadline);

  ExtractionQueue& texts_;
  Mutex mutex_;
  std::list<std::shared_ptr<Kept>> kept_ ABSL_GUARDED_BY(mutex_);  // The last used first.
};

}  // namespace gramps_mcp::tree_service::library
