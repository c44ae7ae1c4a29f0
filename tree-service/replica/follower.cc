#include "tree-service/replica/follower.h"

#include "common/gramps/history.h"
#include "common/metrics/metrics.h"
#include "common/store/write_keys.h"
#include "tree-service/replica/fetching.h"

namespace gramps_mcp::tree_service {
namespace {

// Past this, a read stops waiting to learn whether the replica is fresh, and goes to Gramps.
constexpr absl::Duration kProbeTimeout = absl::Seconds(15);

constexpr absl::Duration kPauseAfterFailedProbe = absl::Seconds(1);

const metrics::Timings& UpdateTimes() {
  static const metrics::Timings kTimes("gramps_mcp_replica_update_seconds",
                                       "How long it took to apply edits in memory.");
  return kTimes;
}

// Makes the next version of the `part` of a replica from `arguments`, and records the time taken.
template <typename Version, typename... Arguments>
std::shared_ptr<const Version> Derive(Clock& clock, const char* part, Arguments&&... arguments) {
  const absl::Time start = clock.TimeNow();
  auto next = std::make_shared<const Version>(std::forward<Arguments>(arguments)...);
  UpdateTimes().Observe({{"part", part}}, clock.TimeNow() - start);
  return next;
}
constexpr absl::Duration kPauseAfterForbiddenProbe = absl::Minutes(1);  // A Guest has no history.

// Shared by all trees, so that a reconfigured tree never reuses a number that the reply cache
// holds.
std::atomic<int64_t> last_version = 0;

}  // namespace

absl::StatusOr<std::string> Follower::LastWriteMark(const Deadline& deadline) {
  std::string gramps_tree;
  if (const MutexLock lock(mutex_); !gramps_tree_.empty()) gramps_tree = gramps_tree_;
  if (gramps_tree.empty()) {
    ASSIGN_OR_RETURN(const gramps::Account account, tree_.LogIn(deadline));
    const MutexLock lock(mutex_);
    gramps_tree = gramps_tree_ = account.gramps_tree;
  }
  ASSIGN_OR_RETURN(std::optional<std::string> mark, store_.Get(store::LastWriteKey(gramps_tree)));
  return std::move(mark).value_or("");
}

absl::StatusOr<TreeState> Follower::Current(absl::Duration staleness, const Deadline& deadline) {
  const absl::Time asked = clock_.TimeNow();
  ASSIGN_OR_RETURN(const std::string last_write, LastWriteMark(deadline));
  const auto known = [&]() -> std::optional<absl::StatusOr<TreeState>> {
    const MutexLock lock(mutex_);
    if (probe_time_ > asked || (probe_time_ > asked - staleness && last_write_ == last_write)) {
      return State();
    }
    if (clock_.TimeNow() < failure_end_) return failure_;
    return std::nullopt;
  };
  if (auto state = known()) return *std::move(state);
  const Deadline patience = deadline.Within(kProbeTimeout);
  ASSIGN_OR_RETURN(const Semaphore::Permit turn, probing_.Take(patience));
  if (auto state = known()) return *std::move(state);
  absl::StatusOr<TreeState> state = Probe({}, patience);
  if (!state.ok() && deadline.Check().ok()) {
    const MutexLock lock(mutex_);
    failure_ = state.status();
    failure_end_ =
        clock_.TimeNow() +
        (absl::IsPermissionDenied(failure_) ? kPauseAfterForbiddenProbe : kPauseAfterFailedProbe);
  }
  return state;
}

TreeState Follower::Last() const {
  const MutexLock lock(mutex_);
  return State();
}

TreeState Follower::State() const {
  return {version_, contents_ ? contents_->snapshot() : nullptr, contents_};
}

std::shared_ptr<const TreeVersion> Follower::VersionOf(
    std::shared_ptr<const Snapshot> snapshot) const {
  if (!snapshot) return nullptr;
  const int today = DayOf(clock_.TimeNow());
  std::shared_ptr<const TreeVersion> last = Last().contents;
  if (!last) return std::make_shared<const TreeVersion>(std::move(snapshot), today);
  if (last->snapshot() == snapshot && last->today() == today) return last;
  return Derive<TreeVersion>(clock_, "views", *last, std::move(snapshot), today);
}

absl::Status Follower::Adopt(std::shared_ptr<const Snapshot> snapshot, int64_t count,
                             const Deadline& deadline) {
  ASSIGN_OR_RETURN(const Semaphore::Permit turn, probing_.Take(deadline));
  ASSIGN_OR_RETURN(const TreeState state, Probe({std::move(snapshot), {count}}, deadline));
  if (state.snapshot) return absl::OkStatus();
  return absl::AbortedError("It changed wholesale while it was being loaded.");
}

void Follower::Reobserve() {
  const MutexLock lock(mutex_);
  observer_(contents_.get());
}

void Follower::DropSnapshot() {
  std::shared_ptr<const TreeVersion> dropped;  // Freed outside the lock.
  const MutexLock lock(mutex_);
  std::swap(dropped, contents_);
  observer_(nullptr);
}

absl::StatusOr<Follower::Copy> Follower::CaughtUp(Copy copy, int64_t count,
                                                  const Deadline& deadline) {
  if (!copy.snapshot || copy.position.count == count) return copy;
  ASSIGN_OR_RETURN(const std::optional<std::set<model::RecordKey>> touched,
                   ReadHistory(tree_, copy.position, count, deadline));
  if (!touched) return Copy();
  // Gramps writes its history after the tree, and not always in the same order. So the history only
  // says which records to fetch.
  const absl::StatusOr<Snapshot::Edits> edits = FetchEdits(tree_, *touched, deadline);
  if (absl::IsResourceExhausted(edits.status())) return Copy();
  RETURN_IF_ERROR(edits.status());
  copy.snapshot = Derive<Snapshot>(clock_, "records", *copy.snapshot, *edits);
  return copy;
}

absl::StatusOr<TreeState> Follower::Probe(Copy adopted, const Deadline& deadline) {
  const absl::Time start = clock_.TimeNow();
  ASSIGN_OR_RETURN(std::string last_write, LastWriteMark(deadline));
  ASSIGN_OR_RETURN(const int64_t count, gramps::CountHistory(tree_, {}, deadline));
  const bool adopting = adopted.snapshot != nullptr;
  if (const MutexLock lock(mutex_); !adopting) adopted = {State().snapshot, position_};
  ASSIGN_OR_RETURN(Copy copy, CaughtUp(std::move(adopted), count, deadline));
  std::shared_ptr<const TreeVersion> contents = VersionOf(copy.snapshot);

  const MutexLock lock(mutex_);
  if (adopting || count != history_count_ || last_write != last_write_) version_ = ++last_version;
  history_count_ = count;
  last_write_ = std::move(last_write);
  probe_time_ = start;
  failure_end_ = absl::InfinitePast();
  if (adopting || contents_) {  // Unless it was dropped meanwhile.
    std::swap(contents, contents_);
    position_ = copy.position;
    observer_(contents_.get());
  }
  return State();
}

}  // namespace gramps_mcp::tree_service
