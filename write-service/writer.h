#pragma once

#include <string>
#include <variant>

#include "common/catalog/tool.h"
#include "write-service/commit/committer.h"
#include "write-service/commit/verification.h"
#include "write-service/confirm/mailbox.h"
#include "write-service/confirm/proposals.h"
#include "write-service/inspector.h"
#include "write-service/plan/planner.h"

namespace gramps_mcp::write_service {

enum class Confirmation {
  kRequired,       // A client that cannot ask writes nothing.
  kWhenSupported,  // Such a client writes without confirmation.
};

// Which clients get the review card instead of a question.
enum class Ui { kWhereSupported, kAlways, kOff };

struct WriteOptions {
  Confirmation confirmation = Confirmation::kRequired;
  Ui ui = Ui::kWhereSupported;
  CommitOptions commit;
  bool takes_uploads = true;
  int64_t upload_room = int64_t{256} << 20;  // For all the files that wait.
};

// A change set, with its caller and its tree.
struct WriteRequest {
  const catalog::Call& call;
  const gramps::SharedTree tree;
  ChangeSet set;
  std::string request_id;  // The gateway's name for the call.
};

// The steps in the life of a change set that do not depend on how the user is asked. Safe for
// concurrent use. All references must outlive this object.
//
// A method that fails has written nothing. ABORTED means that another call took the token or the
// lease first, and that starting over will find what it did.
class Writer {
 public:
  Writer(const gramps::Trees& trees, store::Store& store, Inspector& inspector, Clock& clock,
         const WriteOptions& options)
      : trees_(trees),
        inspector_(inspector),
        store_(store),
        clock_(clock),
        options_(options),
        committer_(trees, store, clock, options.commit) {}

  // Fails only for arguments that break the rules of `apply_changes`.
  absl::StatusOr<WriteRequest> ReadRequest(const catalog::ToolCall& call, const std::string& tree,
                                           const ChangeSetArguments& arguments) const;

  // What the set's rules reach in the tree as it now is.
  absl::StatusOr<AllRuleMatches> MatchRules(const WriteRequest& request);

  // Null unless living people are hidden from the caller. `call` must outlive it.
  VisibilityLookup VisibilityFor(const catalog::Call& call, const std::string& tree);

  // Plans a set within the caller's rights. Fills in the lookups of `options`.
  absl::StatusOr<v1::Plan> Plan(const WriteRequest& request, PlanOptions options);

  // The plan to ask the user about, or the outcome of a set that needs no asking: a dry run, or one
  // that changes nothing. Fails for a set that could not be written even if it were confirmed.
  absl::StatusOr<std::variant<v1::Plan, v1::Outcome>> Review(const WriteRequest& request,
                                                             const PlanOptions& options);

  // Takes the tree's lease for a proposal that is still as it was read.
  absl::StatusOr<std::unique_ptr<Lease>> Lock(const WriteRequest& request,
                                              const StoredProposal& stored);

  // Writes a confirmed plan, and in the same moment replaces `stored` with `spent`.
  absl::StatusOr<v1::Outcome> Commit(const WriteRequest& request, std::unique_ptr<Lease> lease,
                                     v1::Plan plan, const StoredProposal& stored,
                                     v1::Proposal spent);

  // Writes a set that nobody confirmed. The same set from the same user soon after gets this
  // result.
  absl::StatusOr<v1::Outcome> CommitUnconfirmed(const WriteRequest& request, const Json& arguments);

  // Spends a token without writing.
  absl::StatusOr<v1::Outcome> Spend(const StoredProposal& stored, v1::Proposal spent,
                                    v1::Outcome outcome);

  // The outcome of a proposal whose token has been used.
  v1::Outcome ResultOf(gramps::Tree& tree, const v1::Proposal& spent, const Deadline& deadline);

  // How a set ended or how far it is.
  absl::StatusOr<v1::Outcome> LookUpOutcome(const catalog::Call& call, const std::string& tree,
                                            const std::string& change_id);

  // What the tree still holds of a set that was written.
  absl::StatusOr<Remains> RemainsOf(const WriteRequest& request, const std::string& change_id);

  const gramps::Trees& trees() const { return trees_; }
  const WriteOptions& options() const { return options_; }
  store::Store& store() { return store_; }
  Clock& clock() { return clock_; }
  Inspector& inspector() { return inspector_; }
  Committer& committer() { return committer_; }
  Proposals& proposals() { return proposals_; }
  uploads::Uploads uploads() { return {store_, clock_}; }
  Mailbox& mailbox() { return mailbox_; }

 private:
  // The answer to a set that was just written as `change_id`. None if that has since been reversed.
  absl::StatusOr<std::optional<v1::Outcome>> OutcomeOfRepeat(const WriteRequest& request,
                                                             const std::string& change_id);
  absl::StatusOr<v1::Plan> PlanUndo(const WriteRequest& request, const PlanOptions& options);
  absl::StatusOr<v1::Outcome> Begin(const WriteRequest& request, std::unique_ptr<Lease> lease,
                                    v1::Journal journal, store::Batch claim,
                                    const v1::Proposal& proposal = {});

  const gramps::Trees& trees_;
  Inspector& inspector_;
  store::Store& store_;
  Clock& clock_;
  const WriteOptions options_;
  Committer committer_;
  Proposals proposals_{store_};
  Mailbox mailbox_{store_};
};

// How long a call that only asks about a running set waits for it to end.
inline constexpr absl::Duration kWaitForRunningSet = absl::Seconds(2);

// Does `work`, and once more if it fails with ABORTED.
template <typename Work>
auto RetryOnceIfAborted(const Work& work) {
  auto result = work();
  return absl::IsAborted(result.status()) ? work() : result;
}

// The name and version, as people are shown them.
std::string ClientName(std::string_view name, std::string_view version);

// Logs one line for each decision about a set, such as "accept".
void LogDecision(const v1::Client& client, std::string_view decision);

}  // namespace gramps_mcp::write_service
