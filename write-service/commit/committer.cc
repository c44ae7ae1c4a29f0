#include "write-service/commit/committer.h"

#include <cmath>

#include "common/base/log.h"
#include "common/base/text.h"
#include "common/metrics/metrics.h"
#include "write-service/commit/outcome.h"

namespace gramps_mcp::write_service {
namespace {

constexpr absl::Duration kLeasePoll = absl::Milliseconds(50);

constexpr std::string_view kWhatHappensNext =
    "The server keeps trying by itself: if every request turns out to be written the set stands, "
    "and otherwise it is reversed. Until then this tree takes no other changes. Do not send these "
    "again; call get_outcome later to learn how it ended.";

v1::OpenJournal MarkerOf(const v1::Journal& journal, std::string_view obstacle) {
  v1::OpenJournal open;
  open.set_tree(journal.tree());
  open.set_change_id(journal.change_id());
  open.set_obstacle(Shorten(obstacle, 2000));
  return open;
}

absl::Status Blocked(const gramps::Tree& tree, const v1::OpenJournal& open,
                     std::string_view obstacle) {
  // The same Gramps tree may be configured twice, for different people, who must not see the
  // reasons of each other's sets.
  return absl::FailedPreconditionError(
      absl::StrCat("This tree takes no changes until the earlier set ", open.change_id(),
                   " is settled. ", open.tree() == tree.id() ? obstacle : "",
                   " The server keeps trying; its operator can also close the set with `gramps-mcp "
                   "journal resolve`."));
}

v1::Progress ProgressOf(const std::string& change_id, const v1::JournalState& state) {
  v1::Progress progress;
  progress.set_percent(std::floor(100.0 * state.steps_in_effect() / std::max(state.steps(), 1)));
  progress.set_message(absl::StrCat(
      "Change set ", change_id, " is being ",
      state.failure().empty() ? "written" : "reversed after a failure", ": ",
      state.steps_in_effect(), " of its ", state.steps(), " requests are in the tree."));
  return progress;
}

prometheus::Counter& Commits(v1::Outcome::Status status) {
  return metrics::Counters("gramps_mcp_commits_total", "Settled change sets, by their status.")
      .Add({{"status", std::string(StatusName(status))}});
}

}  // namespace

absl::Status Committer::CheckNotBlocked(gramps::Tree& tree, const Deadline& deadline) {
  ASSIGN_OR_RETURN(const gramps::Account account, tree.LogIn(deadline));
  const absl::StatusOr<v1::OpenJournal> open = LoadOpenJournal(store_, account.gramps_tree);
  if (absl::IsNotFound(open.status())) return absl::OkStatus();
  RETURN_IF_ERROR(open.status());
  return open->obstacle().empty() ? absl::OkStatus() : Blocked(tree, *open, open->obstacle());
}

absl::StatusOr<std::unique_ptr<Lease>> Committer::AwaitLease(
    const std::string& gramps_tree, const std::function<absl::Status()>& keep_waiting) {
  // Long enough for the lease of a process that died to run out.
  const absl::Time give_up = clock_.TimeNow() + options_.lease + absl::Seconds(15);
  while (true) {
    absl::StatusOr<std::unique_ptr<Lease>> lease = Lease::Take(store_, gramps_tree, options_.lease);
    if (!absl::IsAborted(lease.status())) return lease;
    RETURN_IF_ERROR(keep_waiting());
    if (clock_.TimeNow() >= give_up) {
      return absl::UnavailableError(
          "Another set is still being written to this tree. If it is yours, get_outcome says how "
          "far it is. Otherwise try again shortly.");
    }
    clock_.Sleep(kLeasePoll);
  }
}

absl::StatusOr<std::unique_ptr<Lease>> Committer::Lock(gramps::Tree& tree,
                                                       const Deadline& deadline) {
  ASSIGN_OR_RETURN(const gramps::Account account, tree.LogIn(deadline));
  ASSIGN_OR_RETURN(std::unique_ptr<Lease> lease,
                   AwaitLease(account.gramps_tree, [&]() -> absl::Status {
                     RETURN_IF_ERROR(deadline.Check());
                     return CheckNotBlocked(tree, deadline);
                   }));
  const absl::Status settled = SettleOpenJournal(account.gramps_tree, *lease);
  if (settled.ok()) return lease;
  RETURN_IF_ERROR(CheckNotBlocked(tree, deadline));
  return absl::UnavailableError(settled.message());
}

absl::Status Committer::SettleOpenJournal(const std::string& gramps_tree, Lease& lease) {
  const absl::StatusOr<v1::OpenJournal> open = LoadOpenJournal(store_, gramps_tree);
  if (absl::IsNotFound(open.status())) return absl::OkStatus();
  RETURN_IF_ERROR(open.status());
  ASSIGN_OR_RETURN(v1::Journal journal, LoadJournal(store_, open->tree(), open->change_id()));
  const absl::StatusOr<gramps::SharedTree> tree = trees_.Find(open->tree());
  RETURN_IF_ERROR(Prefixed(tree.status(), "The unsettled change set ", open->change_id(),
                           " must be closed with `gramps-mcp journal resolve`. "));
  // An earlier version stored it as one value.
  if (const absl::Status state = LoadJournalState(store_, open->tree(), open->change_id()).status();
      !state.ok()) {
    store::Batch parts;
    OpenJournal(journal, parts);
    RETURN_IF_ERROR(absl::IsNotFound(state) ? lease.Apply(parts) : state);
  }
  Driver driver(**tree, lease, {store_, clock_}, clock_, options_, std::move(journal),
                Driver::Mode::kRecover);
  return Drive(driver, lease, absl::ZeroDuration());
}

absl::Status Committer::Drive(Driver& driver, Lease& lease, absl::Duration retry_period) {
  absl::Status settled = driver.Settle(retry_period);
  const v1::Journal& journal = driver.journal();
  const std::string name =
      absl::StrCat("Change set ", journal.change_id(), " in tree ", journal.tree());
  if (settled.ok()) {
    Commits(journal.outcome().status()).Increment();
    const bool whole = journal.outcome().status() != v1::Outcome::STATUS_PARTLY_APPLIED;
    Log(whole ? Level::kInfo : Level::kError, name, ": ", StatusName(journal.outcome().status()));
  } else if (!absl::IsAborted(settled)) {
    // Our last batch may have closed the journal after all, so an absent marker is not put back.
    const store::StoreKey key{OpenJournals(), journal.gramps_tree()};
    const std::optional<std::string> marker = store_.Get(key).value_or(std::nullopt);
    const std::string stuck = MarkerOf(journal, settled.message()).SerializeAsString();
    if (marker && marker != stuck &&
        lease.Apply(store::Batch().Require(key, marker).Put(key, stuck)).ok()) {
      Log(Level::kError, name, " is unsettled. See `gramps-mcp journal list`.");
    }
  }
  return settled;
}

absl::StatusOr<v1::Outcome> Committer::Commit(gramps::Tree& tree, std::unique_ptr<Lease> lease,
                                              v1::Journal journal, store::Batch claim) {
  const store::StoreKey marker{OpenJournals(), journal.gramps_tree()};
  const std::string open = MarkerOf(journal, "").SerializeAsString();
  OpenJournal(journal, claim.RequireAbsent(marker).Put(marker, open));
  // The commit goes on if the batch was stored and only the Store's reply was lost. If that cannot
  // be told, nothing is sent, and recovery later closes the empty journal.
  if (absl::Status opened = lease->Apply(claim);
      !opened.ok() && store_.Get(marker).value_or(std::nullopt) != open) {
    return opened;
  }
  Driver driver(tree, *lease, {store_, clock_}, clock_, options_, std::move(journal),
                Driver::Mode::kCommit);
  const absl::Status settled = Drive(driver, *lease, options_.retry_period);
  lease.reset();
  if (settled.ok()) return driver.journal().outcome();
  if (absl::IsAborted(settled))
    return AwaitOutcome(tree, driver.journal().change_id(), Deadline::Never());

  v1::Journal last_known = driver.journal();
  if (last_known.has_outcome()) return last_known.outcome();
  if (last_known.attempts().empty() && last_known.failure().empty())
    last_known.set_failure(settled.message());
  return OutcomeOf(last_known, absl::StrCat(settled.message(), " ", kWhatHappensNext));
}

v1::Outcome Committer::AwaitOutcome(gramps::Tree& tree, const std::string& change_id,
                                    const Deadline& deadline) {
  absl::Time give_up = clock_.TimeNow() + options_.retry_period;
  for (int attempts = 0; clock_.TimeNow() < give_up; clock_.Sleep(5 * kLeasePoll)) {
    absl::StatusOr<v1::JournalState> state = LoadJournalState(store_, tree.id(), change_id);
    if (absl::IsNotFound(state.status())) {
      const absl::StatusOr<v1::Journal> journal = LoadJournal(store_, tree.id(), change_id);
      if (journal.ok() && journal->has_outcome()) return journal->outcome();
    } else if (state.ok() && state->attempts() > attempts) {
      attempts = state->attempts();
      give_up = clock_.TimeNow() + options_.retry_period;
    }
    if (!deadline.Check().ok()) break;
    if (const auto account = tree.LogIn(deadline); account.ok()) Recover(account->gramps_tree);
  }
  return OutcomeSoFar(tree, change_id);
}

v1::Outcome Committer::OutcomeSoFar(gramps::Tree& tree, const std::string& change_id) {
  const absl::StatusOr<v1::JournalState> state = LoadJournalState(store_, tree.id(), change_id);
  // A set that is stuck has said why, which blocks its tree.
  const bool is_running = state.ok() && CheckNotBlocked(tree, Deadline::Never()).ok();
  const absl::StatusOr<v1::Journal> journal =
      is_running ? v1::Journal() : LoadJournal(store_, tree.id(), change_id);
  if (!is_running && journal.ok())
    return journal->has_outcome() ? journal->outcome() : OutcomeOf(*journal, kWhatHappensNext);
  v1::Outcome outcome = UnwrittenOutcome(v1::Outcome::STATUS_PARTLY_APPLIED, "");
  outcome.set_change_id(change_id);
  if (is_running) {
    const v1::Progress progress = ProgressOf(change_id, *state);
    outcome.set_progress(static_cast<int>(progress.percent()));
    outcome.set_message(progress.message() +
                        " The server completes it, or reverses it if it was interrupted. Do not "
                        "send it again; call get_outcome to learn how it ends.");
  } else {
    outcome.set_message(absl::StrCat("It is not known how far this set got. ",
                                     journal.status().message(), " ", kWhatHappensNext));
  }
  return outcome;
}

absl::StatusOr<v1::Progress> Committer::ProgressOfCall(const std::string& user,
                                                       const std::string& request_id) {
  ASSIGN_OR_RETURN(const auto set, store::Load<v1::OpenJournal>(store_, CallKey(user, request_id)));
  ASSIGN_OR_RETURN(const v1::JournalState state,
                   LoadJournalState(store_, set.tree(), set.change_id()));
  return ProgressOf(set.change_id(), state);
}

std::vector<std::string> Committer::UnsettledTrees() {
  // A counter that is first seen at 1 shows no increase, and so would raise no alert.
  for (const auto status : {v1::Outcome::STATUS_APPLIED, v1::Outcome::STATUS_ROLLED_BACK,
                            v1::Outcome::STATUS_PARTLY_APPLIED})
    Commits(status);
  const absl::StatusOr<std::vector<store::Store::Entry>> entries =
      store::ListAll(store_, OpenJournals());
  if (!entries.ok()) return {};
  std::vector<std::string> gramps_trees;
  int stuck = 0;
  for (const auto& [gramps_tree, bytes] : *entries) {
    gramps_trees.push_back(gramps_tree);
    if (!store::Decode<v1::OpenJournal>(bytes).value_or(v1::OpenJournal()).obstacle().empty())
      ++stuck;
  }
  metrics::Gauges("gramps_mcp_unsettled_journals",
                  "Change sets that are stuck, and block their tree.")
      .Add({})
      .Set(stuck);
  return gramps_trees;
}

void Committer::Recover(const std::string& gramps_tree) {
  const auto lease = Lease::Take(store_, gramps_tree, options_.lease);
  if (lease.ok()) SettleOpenJournal(gramps_tree, **lease).IgnoreError();
}

absl::StatusOr<v1::Outcome> Committer::Resolve(const std::string& change_id) {
  ASSIGN_OR_RETURN(const std::vector<store::Store::Entry> entries,
                   store::ListAll(store_, OpenJournals()));
  for (const auto& [gramps_tree, bytes] : entries) {
    ASSIGN_OR_RETURN(const v1::OpenJournal open, store::Decode<v1::OpenJournal>(bytes));
    if (open.change_id() != change_id) continue;
    ASSIGN_OR_RETURN(const std::unique_ptr<Lease> lease, AwaitLease(gramps_tree, absl::OkStatus));
    const absl::Status settled = SettleOpenJournal(gramps_tree, *lease);
    ASSIGN_OR_RETURN(v1::Journal journal, LoadJournal(store_, open.tree(), change_id));
    if (!journal.has_outcome()) {
      *journal.mutable_outcome() = OutcomeOf(
          journal, absl::StrCat("The operator closed the set as it stood. ", settled.message()));
      RETURN_IF_ERROR(lease->Apply(JournalBatch(journal)));
    }
    return journal.outcome();
  }
  return absl::NotFoundError(absl::StrCat("No unsettled set has the id ", Quote(change_id),
                                          ". `gramps-mcp journal list` shows them."));
}

}  // namespace gramps_mcp::write_service
