#pragma once

#include <map>
#include <optional>

#include "common/base/periodic_task.h"
#include "common/gramps/trees.h"
#include "tree-service/replica/replica.h"

namespace gramps_mcp::tree_service {

// A replica for each configured tree, within one budget of memory. Safe for concurrent use. All
// references must outlive it.
class Replicas {
 public:
  Replicas(const gramps::Trees& trees, store::Store& store, Clock& clock,
           const ReplicaOptions& options, SelfCheck self_check);
  ~Replicas();

  // NOT_FOUND if the tree has just been removed.
  absl::StatusOr<std::shared_ptr<Replica>> Of(const std::string& tree);

 private:
  using ById = std::map<std::string, std::shared_ptr<Replica>>;

  std::shared_ptr<const ById> Last() const;
  std::shared_ptr<const ById> Current();
  bool MakeRoom(const Replica& claimant, bool may_drop_others);
  absl::Duration PreloadSome(const Deadline& deadline);
  void PreloadInTurn(std::vector<gramps::SharedTree>& neighbours, const Deadline& deadline);

  const gramps::Trees& trees_;
  store::Store& store_;
  Clock& clock_;
  const ReplicaOptions options_;
  const SelfCheck self_check_;
  Mutex making_room_;

  Mutex following_;
  std::shared_ptr<const gramps::TreeList> followed_ ABSL_GUARDED_BY(following_);
  std::map<const gramps::Backend*, Semaphore> loading_ ABSL_GUARDED_BY(following_);
  mutable Mutex mutex_;
  std::shared_ptr<const ById> replicas_ ABSL_GUARDED_BY(mutex_) = std::make_shared<ById>();

  std::jthread preparing_;
  std::vector<std::vector<gramps::SharedTree>> to_preload_;
  absl::Duration preload_pause_ = absl::Milliseconds(500);
  std::optional<PeriodicTask> preloader_;
  std::optional<PeriodicTask> follower_;
};

}  // namespace gramps_mcp::tree_service
