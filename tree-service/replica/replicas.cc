#include "tree-service/replica/replicas.h"

#include "common/base/log.h"
#include "common/base/text.h"

namespace gramps_mcp {

Replicas::Replicas(const Trees& trees, Store& store, absl::Clock& clock,
                   const ReplicaOptions& options)
    : options_(options) {
  for (const auto& tree : trees.all()) {
    const Replica::Context context{
        .options = options_,
        .store = store,
        .clock = clock,
        .loading = loading_.try_emplace(&tree->backend(), 1).first->second,
        .make_room = std::bind_front(&Replicas::MakeRoom, this)};
    to_preload_.push_back(&replicas_.try_emplace(tree->id(), *tree, context).first->second);
  }
  if (options_.enabled) {
    preloader_.emplace(absl::ZeroDuration(), std::bind_front(&Replicas::PreloadSome, this));
  }
}

Replicas::~Replicas() {
  preloader_.reset();
  for (auto& [id, replica] : replicas_) replica.Stop();  // A load looks at all the others.
}

absl::Duration Replicas::PreloadSome(const Deadline& deadline) {
  // Only those stay whose backend may still be starting.
  std::erase_if(to_preload_, [&](Replica* replica) {
    if (deadline.cancelled()) return true;
    const absl::Status loaded = replica->Preload(deadline);
    if (absl::IsResourceExhausted(loaded)) {
      Log(Level::kInfo, "Tree ", Quote(replica->tree().id()), " is not loaded at the start. ",
          loaded.message());
    }
    return !absl::IsUnavailable(loaded) && !absl::IsAborted(loaded) && !absl::IsUnknown(loaded);
  });
  preload_pause_ *= 2;
  return to_preload_.empty() || preload_pause_ > absl::Minutes(5) ? absl::InfiniteDuration()
                                                                  : preload_pause_;
}

bool Replicas::MakeRoom(const Replica& claimant, bool may_drop_others) {
  const MutexLock lock(making_room_);
  size_t needed = 0;
  size_t droppable_bytes = 0;
  std::multimap<absl::Time, Replica*> droppable;
  for (auto& [id, replica] : replicas_) {
    needed += replica.resident_bytes() + replica.loading_bytes();
    if (!may_drop_others || &replica == &claimant || replica.resident_bytes() == 0) continue;
    droppable_bytes += replica.resident_bytes();
    droppable.emplace(replica.last_use(), &replica);
  }
  if (needed > options_.memory + droppable_bytes) return false;
  for (const auto& [last_use, replica] : droppable) {
    if (needed <= options_.memory) break;
    needed -= std::min(needed, replica->resident_bytes());
    replica->Drop();
  }
  return true;
}

}  // namespace gramps_mcp
