#pragma once

#include <string>
#include <variant>

#include "common/tools/tool.h"
#include "write-service/commit/committer.h"
#include "write-service/confirm/mailbox.h"
#include "write-service/confirm/proposals.h"
#include "write-service/plan/operations.h"

namespace gramps_mcp {

enum class Confirmation {
  kRequired,       // A client that cannot ask writes nothing.
  kWhenSupported,  // Such a client writes unasked.
};

struct WriteOptions {
  Confirmation confirmation = Confirmation::kRequired;
  CommitOptions commit;
};

// The life of a change set: plan, ask, lock, plan again, commit. Safe for concurrent use. All
// references must outlive this object.
class Writer {
 public:
  using Reply = std::variant<v1::Outcome, v1::Question>;

  Writer(const Trees& trees, Store& store, absl::Clock& clock, const WriteOptions& options)
      : trees_(trees),
        store_(store),
        clock_(clock),
        options_(options),
        committer_(trees, store, clock, options.commit) {}

  // `apply_changes`. Fails only for arguments that break its rules; all else is an outcome.
  absl::StatusOr<Reply> ApplyChanges(const ToolCall& call);

  Committer& committer() { return committer_; }
  Mailbox& mailbox() { return mailbox_; }

 private:
  struct Request {
    const ToolCall& call;
    Tree& tree;
    ChangeSet set;
  };

  absl::StatusOr<Reply> Handle(const Request& request);
  absl::StatusOr<v1::Plan> Plan(const Request& request, const std::string& seed);
  absl::StatusOr<Reply> Propose(const Request& request);
  absl::StatusOr<Reply> Ask(const Request& request, const v1::Plan& plan, v1::Proposal proposal,
                            Batch also);
  absl::StatusOr<Reply> TakeAnswer(const Request& request, const StoredProposal& stored);
  absl::StatusOr<Reply> CommitConfirmed(const Request& request, const StoredProposal& stored);
  absl::StatusOr<Reply> CommitUnasked(const Request& request);
  absl::StatusOr<Reply> Commit(const Request& request, std::unique_ptr<Lease> lease,
                               v1::Journal journal, Batch claim);
  absl::StatusOr<Reply> Spend(const StoredProposal& stored, v1::Outcome outcome);
  v1::Outcome ResultOf(Tree& tree, const v1::Proposal& spent);

  const Trees& trees_;
  Store& store_;
  absl::Clock& clock_;
  const WriteOptions options_;
  Committer committer_;
  Proposals proposals_{store_};
  Mailbox mailbox_{store_};
};

}  // namespace gramps_mcp
