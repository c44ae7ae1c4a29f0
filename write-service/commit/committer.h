#pragma once

#include <functional>
#include <memory>
#include <string>

#include "common/gramps/trees.h"
#include "gramps_mcp/v1/catalog.pb.h"
#include "write-service/commit/driver.h"

namespace gramps_mcp::write_service {

// Lets one set at a time write to each Gramps tree, and sees that every set that began is settled,
// whichever process began it. A set is settled once its journal has an outcome. Safe for concurrent
// use. All references must outlive this object.
class Committer {
 public:
  Committer(const gramps::Trees& trees, store::Store& store, Clock& clock, CommitOptions options)
      : trees_(trees), store_(store), clock_(clock), options_(options) {}

  // FAILED_PRECONDITION, with the reason, while an earlier set in this tree cannot be settled.
  absl::Status CheckNotBlocked(gramps::Tree& tree, const Deadline& deadline);

  // Waits for the tree's lease, and settles what an earlier holder left.
  absl::StatusOr<std::unique_ptr<Lease>> Lock(gramps::Tree& tree, const Deadline& deadline);

  // Opens `journal` in one batch with `claim`, and writes its plan. Fails only if nothing was
  // written: with ABORTED if a condition of `claim` does not hold, or the lease was lost.
  absl::StatusOr<v1::Outcome> Commit(gramps::Tree& tree, std::unique_ptr<Lease> lease,
                                     v1::Journal journal, store::Batch claim);

  // The outcome of a set that another call began. If it has none yet, waits until `deadline` while
  // the set makes progress, and a little if it does not.
  v1::Outcome AwaitOutcome(gramps::Tree& tree, const std::string& change_id,
                           const Deadline& deadline);

  // The same without waiting.
  v1::Outcome OutcomeSoFar(gramps::Tree& tree, const std::string& change_id);

  // How far the set is that a call of the gateway began. NOT_FOUND unless it is unsettled.
  absl::StatusOr<v1::Progress> ProgressOfCall(const std::string& user,
                                              const std::string& request_id);

  // The Gramps trees that have an open journal. None if the store cannot be read.
  std::vector<std::string> UnsettledTrees();

  // Tries once to settle such a tree's journal, unless somebody is working on it.
  void Recover(const std::string& gramps_tree);

  // For the operator: settles an open journal if it can be, and otherwise closes it as it stands.
  absl::StatusOr<v1::Outcome> Resolve(const std::string& change_id);

 private:
  absl::StatusOr<std::unique_ptr<Lease>> AwaitLease(
      const std::string& gramps_tree, const std::function<absl::Status()>& keep_waiting);
  absl::Status SettleOpenJournal(const std::string& gramps_tree, Lease& lease);
  absl::Status Drive(Driver& driver, Lease& lease, absl::Duration retry_period);

  const gramps::Trees& trees_;
  store::Store& store_;
  Clock& clock_;
  const CommitOptions options_;
};

}  // namespace gramps_mcp::write_service
