#pragma once

#include <mutex>

#include "common/base/mutex.h"
#include "tree-service/privacy/view.h"

namespace gramps_mcp::tree_service {

// A tree at one moment: its snapshot, and a view for each privacy policy that has been asked for.
// What it gives never changes. Safe for concurrent use.
class TreeVersion {
 public:
  TreeVersion(std::shared_ptr<const Snapshot> snapshot, int today)
      : snapshot_(std::move(snapshot)), today_(today) {}

  // The version after `before`, with the same views. Only what the differences between the two
  // snapshots touch is worked out again, and the rest is shared. On a new day, when people may have
  // become too old to be alive, the views are left to be made afresh.
  TreeVersion(const TreeVersion& before, std::shared_ptr<const Snapshot> snapshot, int today);

  const std::shared_ptr<const Snapshot>& snapshot() const { return snapshot_; }
  int today() const { return today_; }
  size_t Bytes() const;

  // The first call for a policy that no earlier version was asked for reads the whole tree.
  SharedView ViewFor(PrivacyPolicy policy) const;

 private:
  static constexpr size_t kPolicies = 4;
  using Views = std::array<SharedView, kPolicies>;

  Views MadeViews() const;
  void Derive(const View& before, const Changes& changes) const;

  const std::shared_ptr<const Snapshot> snapshot_;
  const int today_;
  mutable std::array<std::once_flag, kPolicies> made_;
  mutable Mutex mutex_;
  mutable Views views_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace gramps_mcp::tree_service
