#include "tree-service/replica/replica.h"

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_format.h"
#include "common/base/log.h"
#include "common/base/text.h"
#include "common/catalog/progress.h"
#include "common/gramps/history.h"
#include "common/metrics/metrics.h"
#include "common/port/memory.h"

namespace gramps_mcp::tree_service {
namespace {

// A dropped tree stays out for this many times its load time, so that two trees which do not fit
// together cannot keep their backend busy by pushing each other out.
constexpr int kLoadTimesOutAfterDrop = 5;

// Probing after this share of the allowed staleness means that reads rarely wait for a probe.
constexpr double kProbeAhead = 0.6;
constexpr absl::Duration kShortestProbePause = absl::Milliseconds(100);

constexpr std::array kFastPathNames = {"All reads", "Reads with `extend`", "Reads with `backlinks`",
                                       "Lists", "Relationships"};

absl::Duration PauseAfterFailedLoads(int failures) {
  return std::min(absl::Seconds(int64_t{1} << std::min(failures - 1, 10)), absl::Minutes(15));
}

}  // namespace

Replica::Replica(gramps::SharedTree tree, Context context)
    : tree_(std::move(tree)),
      context_(std::move(context)),
      follower_(*tree_, context_.store, context_.clock, std::bind_front(&Replica::Observe, this)) {
  Observe(nullptr);
}

void Replica::Observe(const TreeVersion* version) {
  static auto& ready =
      metrics::Gauges("gramps_mcp_replica_ready", "1 while the tree is in memory.");
  static auto& bytes =
      metrics::Gauges("gramps_mcp_replica_bytes", "The memory that its replica takes.");
  resident_bytes_ = version == nullptr ? 0 : version->Bytes();
  ready.Add({{"tree", tree_->id()}}).Set(version == nullptr ? 0 : 1);
  bytes.Add({{"tree", tree_->id()}}).Set(static_cast<double>(resident_bytes_));
}

void Replica::Stop() {
  if (const MutexLock lock(mutex_); !stopping_.request_stop()) return;
  prober_ = {};
  loader_ = {};
  follower_.DropSnapshot();
}

Deadline Replica::UntilStopped() const {
  return Deadline::Never(context_.clock).Until(stopping_.get_token());
}

absl::StatusOr<Replica::ReadState> Replica::Use(const Deadline& deadline) {
  last_use_ns_ = absl::ToUnixNanos(context_.clock.TimeNow());
  const absl::Duration staleness = context_.options.max_staleness;
  ASSIGN_OR_RETURN(TreeState state, follower_.Current(staleness, deadline));
  const MutexLock lock(mutex_);
  if (!probing_ && !stopping_.stop_requested() && staleness * kProbeAhead >= kShortestProbePause) {
    probing_ = true;
    prober_ = std::jthread(&Replica::ProbeWhileInUse, this);
  }
  MaybeStartLoad(state);
  return ReadState{std::move(state), off_};
}

absl::StatusOr<std::shared_ptr<const TreeVersion>> Replica::AwaitVersion(absl::Duration patience,
                                                                         const Deadline& deadline) {
  constexpr std::string_view kNeed = "This needs the tree in the server's memory. ";
  if (!context_.options.enabled) {
    return absl::FailedPreconditionError(
        absl::StrCat(kNeed, "Its operator has set GRAMPS_MCP_REPLICA=off."));
  }
  const Deadline waiting = deadline.Within(patience);
  do {
    absl::StatusOr<ReadState> read = Use(deadline);
    if (absl::IsPermissionDenied(read.status())) {
      return absl::FailedPreconditionError(absl::StrCat(kNeed, "For that the account in ",
                                                        tree_->config().origin,
                                                        " must be at least a Member in Gramps."));
    }
    RETURN_IF_ERROR(read.status());
    if (read->state.contents) return std::move(read->state.contents);
    if (const MutexLock lock(mutex_); !loading_) RETURN_IF_ERROR(Prefixed(why_absent_, kNeed));
  } while (waiting.Sleep(Deadline::kPollInterval).ok());
  return catalog::NotYet("The tree is being loaded into memory", share_loaded_);
}

absl::StatusOr<SharedView> Replica::AwaitView(PrivacyPolicy policy, absl::Duration patience,
                                              const Deadline& deadline) {
  ASSIGN_OR_RETURN(const std::shared_ptr<const TreeVersion> version,
                   AwaitVersion(patience, deadline));
  const size_t bytes = version->Bytes();
  SharedView view = version->ViewFor(policy);
  if (version->Bytes() != bytes) {  // A new view counts against the budget.
    follower_.Reobserve();
    context_.make_room(*this, /*may_drop_others=*/true);
  }
  return view;
}

void Replica::ProbeWhileInUse() {
  const ReplicaOptions& options = context_.options;
  const absl::Duration pause = std::min(options.max_staleness * kProbeAhead, options.idle_after);
  const auto in_use = [&] { return context_.clock.TimeNow() < last_use() + options.idle_after; };
  while (UntilStopped().Sleep(pause).ok() && in_use()) {
    const absl::StatusOr<TreeState> state = follower_.Current(pause / 2, UntilStopped());
    if (const MutexLock lock(mutex_); state.ok()) MaybeStartLoad(*state);
  }
  const MutexLock lock(mutex_);
  probing_ = false;
}

bool Replica::IsRescanDue() const {
  return context_.clock.TimeNow() >= load_time_ + context_.options.rescan_after ||
         loaded_with_ != tree_->backend().KnownDocument();
}

bool Replica::BeginLoad(const TreeState& state) {
  const absl::Time now = context_.clock.TimeNow();
  const bool due = !state.snapshot || !checked_ || IsRescanDue();
  if (!context_.options.enabled || !due || loading_ || stopping_.stop_requested() ||
      now < next_load_)
    return false;
  loading_ = true;
  return true;
}

void Replica::MaybeStartLoad(const TreeState& state) {
  if (!BeginLoad(state)) return;
  loader_ =
      std::jthread([this] { LoadAndCheck(/*on_demand=*/true, UntilStopped()).IgnoreError(); });
}

absl::Status Replica::Preload(const Deadline& deadline) {
  const TreeState state = follower_.Last();
  if (const MutexLock lock(mutex_); !BeginLoad(state)) return absl::OkStatus();
  return LoadAndCheck(/*on_demand=*/false, deadline.Until(stopping_.get_token()));
}

absl::Status Replica::LoadAndCheck(bool on_demand, const Deadline& deadline) {
  const bool only_check = [&] {
    const bool loaded = follower_.Last().snapshot != nullptr;
    const MutexLock lock(mutex_);
    return loaded && !IsRescanDue();
  }();
  absl::Status status = only_check ? absl::OkStatus() : Load(on_demand, deadline);
  if (const MutexLock lock(mutex_); on_demand) {
    why_absent_ = absl::IsAborted(status) ? absl::OkStatus() : status;
  }
  port::ReleaseFreeMemory();  // Parsing the pages took several times what is kept of them.
  if (status.ok()) status = Check(deadline);

  const MutexLock lock(mutex_);
  loading_ = false;
  checked_ |= status.ok();
  if (status.ok()) failed_loads_ = 0;
  // Whatever keeps a tree from being preloaded will be met again, and told, when it is used.
  if (status.ok() || !on_demand || deadline.cancelled()) return status;
  next_load_ =
      std::max(next_load_, context_.clock.TimeNow() + PauseAfterFailedLoads(++failed_loads_));
  if (failed_loads_ == 1) {
    Log(Level::kWarning, "Tree ", Quote(tree_->id()),
        resident_bytes_ == 0 ? " is served by Gramps for now. " : " was not checked. ",
        status.message());
  }
  return status;
}

std::optional<LoadedSnapshot> Replica::Restore(const TreeFacts& facts, const ClaimMemory& claim,
                                               const Deadline& deadline) {
  if (!context_.options.UsesFiles() || follower_.Last().snapshot || !File().Exists())
    return std::nullopt;
  const size_t need = known_need_;
  absl::StatusOr<LoadedSnapshot> restored = RestoreSnapshot(*tree_, facts, File(), claim, deadline);
  if (restored.ok()) return *std::move(restored);
  known_need_ = need;  // The tree may have become smaller than its file.
  if (absl::IsDataLoss(restored.status())) File().Remove();
  Log(Level::kInfo, "The file of tree ", Quote(tree_->id()), " is not used. ",
      restored.status().message());
  return std::nullopt;
}

absl::StatusOr<LoadedSnapshot> Replica::Fetch(const TreeFacts& facts, const ClaimMemory& claim,
                                              const Deadline& deadline) {
  LoadedSnapshot loaded{.load_time = context_.clock.TimeNow()};
  ASSIGN_OR_RETURN(loaded.history_count, gramps::CountHistory(*tree_, {}, deadline));
  const std::shared_ptr<const Snapshot> earlier = follower_.Last().snapshot;
  absl::StatusOr<std::shared_ptr<const Snapshot>> snapshot =
      FetchSnapshot(*tree_, facts, earlier.get(), claim, deadline);
  // A tree that has outgrown the memory is dropped, or its old snapshot would never be rescanned.
  if (absl::IsResourceExhausted(snapshot.status())) follower_.DropSnapshot();
  ASSIGN_OR_RETURN(loaded.snapshot, std::move(snapshot));
  return loaded;
}

void Replica::Save(const TreeFacts& facts, const LoadedSnapshot& loaded, const Deadline& deadline) {
  if (!context_.options.UsesFiles() || loaded.is_saved) return;
  const absl::StatusOr<HistoryMark> mark = MarkHistory(*tree_, loaded.history_count, deadline);
  if (deadline.cancelled()) return;
  const absl::Status saved =
      mark.ok() ? File().Write(facts.origin, *mark, loaded.load_time, *loaded.snapshot)
                : mark.status();
  if (!saved.ok())
    Log(Level::kInfo, "Tree ", Quote(tree_->id()),
        " was not saved for the next start: ", saved.message());
}

absl::Status Replica::Load(bool on_demand, const Deadline& deadline) {
  const absl::Cleanup release = [this] {
    loading_bytes_ = 0;
    share_loaded_ = 0;
  };
  const auto claim = [&](size_t bytes, double share_done) {
    share_loaded_ = share_done;
    loading_bytes_ = std::max(bytes, known_need_);
    if (context_.make_room(*this, on_demand)) return absl::OkStatus();
    if (resident_bytes_ == 0) known_need_ = loading_bytes_;
    return absl::ResourceExhaustedError("It does not fit into GRAMPS_MCP_REPLICA_MEMORY_MB.");
  };
  absl::Time start = context_.clock.TimeNow();
  ASSIGN_OR_RETURN(const TreeFacts facts, FetchFacts(*tree_, deadline));
  const gramps::ApiDocument* document = tree_->backend().KnownDocument();
  std::optional<LoadedSnapshot> loaded = Restore(facts, claim, deadline);
  const bool is_from_file = loaded.has_value();
  if (!is_from_file) {
    loading_bytes_ = 0;
    ASSIGN_OR_RETURN(const Semaphore::Permit turn, context_.loading.Take(deadline));
    start = context_.clock.TimeNow();
    ASSIGN_OR_RETURN(loaded, Fetch(facts, claim, deadline));
  }
  known_need_ = 0;
  RETURN_IF_ERROR(follower_.Adopt(loaded->snapshot, loaded->history_count, deadline));
  loading_bytes_ = 0;

  size_t records = 0;
  for (const model::RecordTypeNames& names : model::kRecordTypes)
    records += loaded->snapshot->All(names.type).size();
  {
    const MutexLock lock(mutex_);
    checked_ = false;
    load_time_ = std::min(loaded->load_time, start);
    loaded_with_ = document;
    load_duration_ = context_.clock.TimeNow() - start;
    Log(Level::kInfo, "Tree ", Quote(tree_->id()),
        absl::StrFormat(" is in memory: %d records, %.1f MB, loaded in %.2f s%s", records,
                        static_cast<double>(loaded->snapshot->bytes()) / (1 << 20),
                        absl::ToDoubleSeconds(load_duration_),
                        is_from_file ? " from its file" : ""));
  }
  if (const auto current = follower_.Last().snapshot) current->MakeUsualOrders();
  Save(facts, *loaded, deadline);
  return absl::OkStatus();
}

absl::Status Replica::Check(const Deadline& deadline) {
  FastPaths off;
  RETURN_IF_ERROR(context_.self_check(
      *tree_, follower_, deadline, [&](FastPath path, const std::string& route) {
        off.insert(path);
        if (const MutexLock lock(mutex_); !off_.insert(path).second) return;
        Log(Level::kWarning, "Tree ", Quote(tree_->id()), " in memory disagrees with Gramps about ",
            route, ", so that fast path is off. ", kFastPathNames[static_cast<int>(path)],
            " go to Gramps. Please report this with Gramps Web API's version.");
      }));
  metrics::Gauges("gramps_mcp_replica_fast_paths_off", "Kinds of answer in which Gramps disagreed.")
      .Add({{"tree", tree_->id()}})
      .Set(static_cast<double>(off.size()));
  if (off.empty()) Log(Level::kInfo, "Tree ", Quote(tree_->id()), " agrees with Gramps");
  const MutexLock lock(mutex_);
  off_ = std::move(off);
  return absl::OkStatus();
}

void Replica::Drop() {
  follower_.DropSnapshot();
  Log(Level::kInfo, "Tree ", Quote(tree_->id()), " was dropped from memory to make room");
  const MutexLock lock(mutex_);
  next_load_ = context_.clock.TimeNow() + kLoadTimesOutAfterDrop * load_duration_;
  why_absent_ = absl::ResourceExhaustedError(absl::StrCat(
      "It had to make room for another within GRAMPS_MCP_REPLICA_MEMORY_MB. Try again after ",
      UtcTime(next_load_ + absl::Seconds(1)), "."));
}

}  // namespace gramps_mcp::tree_service
