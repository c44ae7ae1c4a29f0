#pragma once

#include <map>
#include <optional>

#include "common/base/background.h"
#include "common/gramps/trees.h"
#include "tree-service/replica/replica.h"

namespace gramps_mcp {

// The replicas of all trees, within one budget of memory. Those that fit are loaded at the start.
// Safe for concurrent use. All references must outlive it.
class Replicas {
 public:
  Replicas(const Trees& trees, Store& store, absl::Clock& clock, const ReplicaOptions& options);
  ~Replicas();

  // The tree must be a configured one.
  Replica& Of(const std::string& tree) { return replicas_.at(tree); }

 private:
  bool MakeRoom(const Replica& claimant, bool may_drop_others);
  absl::Duration PreloadSome(const Deadline& deadline);

  const ReplicaOptions options_;
  Mutex making_room_;
  std::map<const Backend*, Slots> loading_;
  std::map<std::string, Replica> replicas_;
  std::vector<Replica*> to_preload_;
  absl::Duration preload_pause_ = absl::Milliseconds(500);
  std::optional<Background> preloader_;
};

}  // namespace gramps_mcp
