#pragma once

#include <atomic>
#include <thread>

#include "tree-service/replica/fast_paths.h"
#include "tree-service/replica/follower.h"
#include "tree-service/replica/restoring.h"

namespace gramps_mcp::tree_service {

struct ReplicaOptions {
  bool enabled = true;
  bool preload = true;                 // Otherwise a tree is loaded when it is first used.
  size_t memory = size_t{1024} << 20;  // For all replicas of a process.
  absl::Duration max_staleness = absl::Seconds(1);  // How late an outside edit may show.
  absl::Duration idle_after = absl::Seconds(30);    // An idle tree costs its backend nothing.
  absl::Duration rescan_after = absl::Hours(1);     // Catches what left no history.
  std::filesystem::path directory;                  // For the replicas' files. May be empty.
  bool keeps_files = true;

  bool UsesFiles() const { return enabled && keeps_files && !directory.empty(); }
};

// Keeps one tree in memory: loads it from its file or from Gramps, probes for edits while it is in
// use, checks it against Gramps and loads it again every hour and after an upgrade. Its threads run
// only while they have such work. Safe for concurrent use.
class Replica {
 public:
  // All must outlive the replica.
  struct Context {
    const ReplicaOptions& options;
    store::Store& store;
    Clock& clock;
    Semaphore& loading;  // Shared by the trees of one backend, so that they load one at a time.
    // Drops other replicas if that is allowed and needed. False if there is still no room.
    std::function<bool(const Replica& claimant, bool may_drop_others)> make_room;

    SelfCheck self_check;
  };

  // What one read may rely on.
  struct ReadState {
    TreeState state;
    FastPaths off;
  };

  Replica(gramps::SharedTree tree, Context context);
  ~Replica() { Stop(); }

  gramps::Tree& tree() const { return *tree_; }

  // Counts as a use, which starts probing and loading. Fails if freshness cannot be established.
  absl::StatusOr<ReadState> Use(const Deadline& deadline);

  // Waits for at most `patience` for the tree to be in memory, and then fails with `NotYet` or with
  // the setting that keeps it out.
  absl::StatusOr<SharedView> AwaitView(PrivacyPolicy policy, absl::Duration patience,
                                       const Deadline& deadline);

  // Loads the tree, on this thread, if it is not loaded and there is room to spare.
  absl::Status Preload(const Deadline& deadline);

  // Frees its memory. It is loaded again when it is next used.
  void Drop();

  // Ends its threads and frees its memory, for good.
  void Stop();

  size_t resident_bytes() const { return resident_bytes_; }
  size_t loading_bytes() const { return loading_bytes_; }
  absl::Time last_use() const { return absl::FromUnixNanos(last_use_ns_); }

 private:
  absl::StatusOr<std::shared_ptr<const TreeVersion>> AwaitVersion(absl::Duration patience,
                                                                  const Deadline& deadline);
  void Observe(const TreeVersion* version);
  Deadline UntilStopped() const;
  void ProbeWhileInUse();
  bool IsRescanDue() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool BeginLoad(const TreeState& state) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void MaybeStartLoad(const TreeState& state) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::Status LoadAndCheck(bool on_demand, const Deadline& deadline);
  absl::Status Load(bool on_demand, const Deadline& deadline);
  std::optional<LoadedSnapshot> Restore(const TreeFacts& facts, const ClaimMemory& claim,
                                        const Deadline& deadline);
  absl::StatusOr<LoadedSnapshot> Fetch(const TreeFacts& facts, const ClaimMemory& claim,
                                       const Deadline& deadline);
  void Save(const TreeFacts& facts, const LoadedSnapshot& loaded, const Deadline& deadline);
  ReplicaFile File() const { return {context_.options.directory, tree_->id()}; }
  absl::Status Check(const Deadline& deadline);

  const gramps::SharedTree tree_;
  const Context context_;
  std::atomic<size_t> resident_bytes_ = 0;
  std::atomic<size_t> loading_bytes_ = 0;
  std::atomic<double> share_loaded_ = 0;
  std::atomic<int64_t> last_use_ns_ = 0;
  std::stop_source stopping_;
  // What the last load had reached when it ran out of room. Claiming that first keeps a tree that
  // cannot fit from dropping all others again. Only for the thread that loads.
  size_t known_need_ = 0;
  Follower follower_;

  mutable Mutex mutex_;
  FastPaths off_ ABSL_GUARDED_BY(mutex_);
  bool probing_ ABSL_GUARDED_BY(mutex_) = false;
  bool loading_ ABSL_GUARDED_BY(mutex_) = false;
  bool checked_ ABSL_GUARDED_BY(mutex_) = false;
  absl::Status why_absent_ ABSL_GUARDED_BY(mutex_);  // OK while it is only a matter of time.
  int failed_loads_ ABSL_GUARDED_BY(mutex_) = 0;
  absl::Time load_time_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
  const gramps::ApiDocument* loaded_with_ ABSL_GUARDED_BY(mutex_) = nullptr;
  absl::Duration load_duration_ ABSL_GUARDED_BY(mutex_);
  absl::Time next_load_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();  // At the earliest.
  std::jthread prober_;
  std::jthread loader_;
};

}  // namespace gramps_mcp::tree_service
