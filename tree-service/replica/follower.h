#pragma once

#include <functional>
#include <memory>

#include "common/gramps/tree.h"
#include "tree-service/privacy/tree_version.h"
#include "tree-service/replica/history.h"

namespace gramps_mcp::tree_service {

// What is known to be true of a tree.
struct TreeState {
  int64_t version = 0;  // Grows whenever the tree may have changed. Only this process's own.
  // Both are null while there is no replica.
  std::shared_ptr<const Snapshot> snapshot;
  std::shared_ptr<const TreeVersion> contents;
};

// Tells when one tree changes, and keeps its version in memory, if it has one, up to date. Safe for
// concurrent use. All references must outlive it.
class Follower {
 public:
  // Is told of each new version, or null, under a lock.
  using Observer = std::function<void(const TreeVersion*)>;

  Follower(gramps::Tree& tree, store::Store& store, Clock& clock, Observer observer)
      : tree_(tree), store_(store), clock_(clock), observer_(std::move(observer)) {}

  // A state that holds every change made through write-service so far, and every other one that is
  // older than `staleness`. Asks Gramps if it must, once for all who wait. Fails if it cannot tell.
  absl::StatusOr<TreeState> Current(absl::Duration staleness, const Deadline& deadline);

  // The last state, however old.
  TreeState Last() const;

  // Brings up to date, and then keeps, a snapshot that was begun when the history had `count`
  // entries. ABORTED if too much has happened since.
  absl::Status Adopt(std::shared_ptr<const Snapshot> snapshot, int64_t count,
                     const Deadline& deadline);

  void DropSnapshot();

  // Tells the observer of the current version again.
  void Reobserve();

 private:
  struct Copy {
    std::shared_ptr<const Snapshot> snapshot;
    HistoryPosition position;
  };

  TreeState State() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  std::shared_ptr<const TreeVersion> VersionOf(std::shared_ptr<const Snapshot> snapshot) const;
  absl::StatusOr<std::string> LastWriteMark(const Deadline& deadline);
  absl::StatusOr<Copy> CaughtUp(Copy copy, int64_t count, const Deadline& deadline);
  absl::StatusOr<TreeState> Probe(Copy adopted, const Deadline& deadline);

  gramps::Tree& tree_;
  store::Store& store_;
  Clock& clock_;
  const Observer observer_;
  Semaphore probing_{1};

  mutable Mutex mutex_;
  std::string gramps_tree_ ABSL_GUARDED_BY(mutex_);
  std::shared_ptr<const TreeVersion> contents_ ABSL_GUARDED_BY(mutex_);
  HistoryPosition position_ ABSL_GUARDED_BY(mutex_);
  int64_t version_ ABSL_GUARDED_BY(mutex_) = 0;
  // What the last probe found, and when it began.
  int64_t history_count_ ABSL_GUARDED_BY(mutex_) = -1;
  std::string last_write_ ABSL_GUARDED_BY(mutex_);
  absl::Time probe_time_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
  absl::Status failure_ ABSL_GUARDED_BY(mutex_);
  absl::Time failure_end_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
};

}  // namespace gramps_mcp::tree_service
