#include "tree-service/replica/replicas.h"

#include "absl/cleanup/cleanup.h"
#include "common/base/folding.h"
#include "common/base/log.h"
#include "common/base/parallel.h"
#include "common/base/text.h"

namespace gramps_mcp::tree_service {

Replicas::Replicas(const gramps::Trees& trees, store::Store& store, Clock& clock,
                   const ReplicaOptions& options, SelfCheck self_check)
    : trees_(trees),
      store_(store),
      clock_(clock),
      options_(options),
      self_check_(std::move(self_check)),
      to_preload_(trees.List()->by_backend) {
  Current();
  // A removed tree leaves memory even if no call comes.
  follower_.emplace(absl::ZeroDuration(), [this](const Deadline& /*until_stopped*/) {
    Current();
    return absl::Seconds(2);
  });
  if (options_.enabled && options_.preload) {
    preparing_ = std::jthread(PrepareFolding);  // While the first login waits for Gramps.
    preloader_.emplace(absl::ZeroDuration(), std::bind_front(&Replicas::PreloadSome, this));
  }
}

Replicas::~Replicas() {
  follower_.reset();
  preloader_.reset();
  for (const auto& [id, replica] : *Last()) replica->Stop();  // A load looks at all the others.
}

std::shared_ptr<const Replicas::ById> Replicas::Last() const {
  const MutexLock lock(mutex_);
  return replicas_;
}

std::shared_ptr<const Replicas::ById> Replicas::Current() {
  std::vector<std::shared_ptr<Replica>> removed;
  std::optional<std::vector<std::string>> with_files;
  // Runs once the lock is free, since stopping may wait for a load, and every read comes by here.
  const absl::Cleanup stop_removed = [&] {
    for (const std::shared_ptr<Replica>& replica : removed) replica->Stop();
    if (with_files) ReplicaFile::KeepOnly(options_.directory, *with_files);
  };
  const MutexLock following(following_);
  std::shared_ptr<const ById> old = Last();
  std::shared_ptr<const gramps::TreeList> list = trees_.List();
  if (list == followed_) return old;
  auto replicas = std::make_shared<ById>();
  for (const auto& [id, replica] : *old) {
    if (list->positions.contains(id) &&
        list->all[list->positions.at(id)].get() == &replica->tree()) {
      replicas->emplace(id, replica);
    } else {
      removed.push_back(replica);
    }
  }
  for (const gramps::SharedTree& tree : list->all) {
    if (replicas->contains(tree->id())) continue;
    (*replicas)[tree->id()] = std::make_shared<Replica>(
        tree, Replica::Context{.options = options_,
                               .store = store_,
                               .clock = clock_,
                               .loading = loading_.try_emplace(&tree->backend(), 1).first->second,
                               .make_room = std::bind_front(&Replicas::MakeRoom, this),
                               .self_check = self_check_});
  }
  if (!options_.directory.empty()) with_files.emplace();
  if (options_.UsesFiles())
    std::ranges::copy(std::views::keys(*replicas), std::back_inserter(*with_files));
  followed_ = std::move(list);
  const MutexLock lock(mutex_);
  return replicas_ = std::move(replicas);
}

absl::StatusOr<std::shared_ptr<Replica>> Replicas::Of(const std::string& tree) {
  const std::shared_ptr<const ById> replicas = Current();
  if (const auto found = replicas->find(tree); found != replicas->end()) return found->second;
  return absl::NotFoundError(absl::StrCat("The tree ", Quote(tree), " is no longer served here."));
}

absl::Duration Replicas::PreloadSome(const Deadline& deadline) {
  InParallel(to_preload_,
             [&](std::vector<gramps::SharedTree>& some) { PreloadInTurn(some, deadline); });
  std::erase(to_preload_, std::vector<gramps::SharedTree>());
  preload_pause_ *= 2;
  return to_preload_.empty() || preload_pause_ > absl::Minutes(5) ? absl::InfiniteDuration()
                                                                  : preload_pause_;
}

// Leaves in `neighbours` those that are worth another try, as while their backend starts.
void Replicas::PreloadInTurn(std::vector<gramps::SharedTree>& neighbours,
                             const Deadline& deadline) {
  constexpr int kMisfitsThatMeanFull = 3;
  int misfits = 0;
  std::erase_if(neighbours, [&](const gramps::SharedTree& tree) {
    const absl::StatusOr<std::shared_ptr<Replica>> replica = Of(tree->id());
    if (!replica.ok() || deadline.cancelled() || misfits == kMisfitsThatMeanFull) return true;
    const absl::Status loaded = (*replica)->Preload(deadline);
    if (absl::IsResourceExhausted(loaded)) {
      ++misfits;
      Log(Level::kInfo, "Tree ", Quote(tree->id()), " is not loaded at the start. ",
          loaded.message());
    }
    return !absl::IsUnavailable(loaded) && !absl::IsAborted(loaded) && !absl::IsUnknown(loaded);
  });
}

bool Replicas::MakeRoom(const Replica& claimant, bool may_drop_others) {
  const MutexLock lock(making_room_);
  const std::shared_ptr<const ById> replicas = Last();
  size_t needed = 0;
  size_t droppable_bytes = 0;
  std::multimap<absl::Time, Replica*> droppable;
  for (const auto& [id, replica] : *replicas) {
    needed += replica->resident_bytes() + replica->loading_bytes();
    if (!may_drop_others || replica.get() == &claimant || replica->resident_bytes() == 0) continue;
    droppable_bytes += replica->resident_bytes();
    droppable.emplace(replica->last_use(), replica.get());
  }
  if (needed > options_.memory + droppable_bytes) return false;
  for (const auto& [last_use, replica] : droppable) {
    if (needed <= options_.memory) break;
    needed -= std::min(needed, replica->resident_bytes());
    replica->Drop();
  }
  return true;
}

}  // namespace gramps_mcp::tree_service
