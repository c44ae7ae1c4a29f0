#pragma once

#include <list>

#include "common/base/periodic_task.h"
#include "tree-service/toolsets/library/search_index.h"

namespace gramps_mcp::tree_service::library {

// Keeps a search index for each of the last used pairs of a tree and a privacy policy. Safe for
// concurrent use.
class IndexPool {
 public:
  // The sole use of an index, for as long as this object lives.
  struct Lease {
    std::shared_ptr<SearchIndex> index;
    Semaphore::Permit permit;
    SearchIndex::Backlog backlog;
  };

  // `texts` and `clock` must outlive this object.
  IndexPool(ExtractionQueue& texts, Clock& clock) : texts_(texts), clock_(clock) {}

  // The index of `view`. Waits a few seconds for the texts of documents that it still lacks.
  absl::StatusOr<Lease> Acquire(const std::string& tree, const SharedView& view,
                                const Deadline& deadline);

  // Has each idle index release the records of a view that is gone, so that a tree which was
  // dropped for the memory budget really leaves memory. The pool calls this once a minute.
  void ReleaseIdleRecords(const Deadline& deadline);

 private:
  struct Slot {
    std::tuple<std::string, bool, bool> key;
    Semaphore in_use{1};  // Guards the members below.
    std::unique_ptr<SearchIndex> index;
    absl::Time last_use;
  };

  std::shared_ptr<Slot> SlotFor(const std::string& tree, PrivacyPolicy policy);
  absl::StatusOr<Lease> Refresh(const std::shared_ptr<Slot>& slot, const SharedView& view,
                                const Deadline& deadline);

  ExtractionQueue& texts_;
  Clock& clock_;
  Mutex mutex_;
  std::list<std::shared_ptr<Slot>> slots_ ABSL_GUARDED_BY(mutex_);  // The last used first.
  std::optional<PeriodicTask> releaser_ ABSL_GUARDED_BY(mutex_);    // Started with the first index.
};

}  // namespace gramps_mcp::tree_service::library
