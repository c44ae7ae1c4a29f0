#pragma once

#include <memory>
#include <string>

#include "common/base/periodic_task.h"
#include "common/store/store.h"

namespace gramps_mcp::write_service {

// The right to write to one Gramps tree, among all processes that share a Store. It renews itself
// while it lives, but a process that is paused can lose it unawares: so whatever is stored under a
// lease goes through `Apply`.
class Lease {
 public:
  // ABORTED if someone else holds it. `store` must outlive the lease.
  static absl::StatusOr<std::unique_ptr<Lease>> Take(store::Store& store,
                                                     const std::string& gramps_tree,
                                                     absl::Duration lifetime);

  Lease(store::Store& store, store::StoreKey key, std::string holder, absl::Duration lifetime);
  ~Lease();

  // Writes `batch` only if the lease still holds, and renews it. ABORTED otherwise. A batch that
  // seemed to fail may still be stored, but never after a later one.
  absl::Status Apply(const store::Batch& batch);

 private:
  absl::Status ApplyAsHolder(const store::Batch& batch, bool keep);

  store::Store& store_;
  const store::StoreKey key_;
  const std::string holder_;
  const absl::Duration lifetime_;
  Mutex applying_;
  // What the lease's key holds: the holder, and a count of its batches.
  std::string value_ ABSL_GUARDED_BY(applying_) = holder_;
  int batches_ ABSL_GUARDED_BY(applying_) = 0;
  std::optional<PeriodicTask> heartbeat_;
};

}  // namespace gramps_mcp::write_service
