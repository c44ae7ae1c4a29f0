#include "write-service/writer.h"

#include "common/base/crypto.h"
#include "common/base/log.h"
#include "common/base/text.h"
#include "write-service/commit/outcome.h"
#include "write-service/plan/planner.h"
#include "write-service/plan/previews.h"

namespace gramps_mcp {
namespace {

constexpr int kMaxRounds = 3;
constexpr absl::Duration kRepeatWindow = absl::Minutes(10);

constexpr std::string_view kConfirmationForm =
    R"({"type":"object","title":"Confirmation","properties":)"
    R"({"confirm":{"type":"boolean","title":"Apply these changes","default":true}}})";

std::string ClientName(const v1::Client& client) {
  if (client.name().empty()) return "an unnamed client";
  return absl::StrCat(client.name(), client.version().empty() ? "" : " ", client.version());
}

void LogDecision(const v1::Client& client, std::string_view decision) {
  Log(Level::kInfo, "apply_changes confirmation from ", ClientName(client), " (protocol ",
      client.protocol_version(), "): ", decision);
}

struct Decision {
  std::string name;     // For the log.
  std::string refusal;  // Empty if the user confirmed.
};

Decision Decide(const v1::Answer& answer) {
  switch (answer.action()) {
    case v1::Answer::ACTION_ACCEPT:
      if (At(ParseOrNull(answer.content()), "confirm") == true) return {"accept", ""};
      return {"accept without confirming",
              absl::StrCat("The client did not confirm: accept without confirming (content: ",
                           Shorten(answer.content(), 200), ")")};
    case v1::Answer::ACTION_DECLINE:
      return {"decline", "The user declined."};
    case v1::Answer::ACTION_CANCEL:
      return {"cancel", "The user dismissed the confirmation (cancel)."};
    default:
      return {"no answer", absl::StrCat(Shorten(answer.content(), 500), " Nothing was written.")};
  }
}

v1::Outcome Refused(const v1::Answer& answer, const Previews& previews) {
  return Unwritten(answer.action() == v1::Answer::ACTION_FAILED ? v1::Outcome::STATUS_NOT_APPLIED
                                                                : v1::Outcome::STATUS_DECLINED,
                   Decide(answer).refusal, previews);
}

v1::Outcome Failure(const absl::Status& status) {
  return Unwritten(absl::IsInvalidArgument(status) ? v1::Outcome::STATUS_INVALID
                                                   : v1::Outcome::STATUS_NOT_APPLIED,
                   absl::StrCat(Shorten(status.message(), 4000), " Nothing was written."));
}

v1::Outcome NothingToWrite(const v1::Plan& plan) {
  v1::Outcome outcome = Unwritten(
      v1::Outcome::STATUS_APPLIED,
      "The tree already holds all of this, so nothing had to be written.", plan.previews());
  outcome.mutable_applied()->Swap(outcome.mutable_not_applied());
  return outcome;
}

}  // namespace

absl::StatusOr<Writer::Reply> Writer::ApplyChanges(const ToolCall& call) {
  ASSIGN_OR_RETURN(Tree * tree, trees_.Find(call.tree));
  ASSIGN_OR_RETURN(ChangeSet set, ParseChangeSet(call.arguments));
  const Request request{call, *tree, std::move(set)};
  absl::StatusOr<Reply> reply = Handle(request);
  // Another call took the token or the lease first. Starting over finds what it did.
  if (absl::IsAborted(reply.status())) reply = Handle(request);
  return reply.ok() ? *std::move(reply) : Failure(reply.status());
}

absl::StatusOr<Writer::Reply> Writer::Handle(const Request& request) {
  const ToolCall& call = request.call;
  if (call.answer.action() != v1::Answer::ACTION_UNSPECIFIED) {
    const absl::StatusOr<StoredProposal> stored =
        proposals_.Find(call.tree, call.call.caller.user(), call.answer.state());
    if (stored.ok() && stored->proposal.arguments() == Dump(call.arguments))
      return TakeAnswer(request, *stored);
    if (!stored.ok() && !absl::IsNotFound(stored.status())) return stored.status();
    // A yes to no question of ours confirms nothing, but a no is always respected.
    if (!Decide(call.answer).refusal.empty()) return Refused(call.answer, {});
  } else if (!call.call.client.can_ask() && !request.set.dry_run &&
             options_.confirmation == Confirmation::kWhenSupported) {
    return CommitUnasked(request);
  }
  return Propose(request);
}

absl::StatusOr<v1::Plan> Writer::Plan(const Request& request, const std::string& seed) {
  const Deadline& deadline = request.call.call.deadline;
  const Operation& first = request.set.operations.front();
  if (first.kind != Operation::Kind::kUndo)
    return MakePlan(request.tree, request.set, seed, deadline);

  const absl::StatusOr<v1::Journal> journal =
      LoadJournal(store_, request.tree.id(), first.change_id);
  if (absl::IsNotFound(journal.status()))
    return Invalid("This tree has no change set ", Quote(first.change_id), ".");
  RETURN_IF_ERROR(journal.status());
  if (clock_.TimeNow() > absl::FromUnixMillis(journal->create_time_ms()) + kUndoPeriod) {
    return Invalid("A set can be undone for ", kUndoPeriod / absl::Hours(24),
                   " days, and this one is older.");
  }
  const Changes written = StandingChanges(*journal);
  if (!journal->has_outcome()) return Invalid("That set is not settled yet.");
  if (written.empty())
    return Invalid("That set left nothing in the tree, so there is nothing to undo.");
  return MakeUndoPlan(request.tree, *journal, written, deadline);
}

absl::StatusOr<Writer::Reply> Writer::Propose(const Request& request) {
  const Call& call = request.call.call;
  if (!request.set.dry_run)
    RETURN_IF_ERROR(committer_.CheckNotBlocked(request.tree, call.deadline));
  v1::Proposal proposal;
  proposal.set_seed(RandomHex(16));
  ASSIGN_OR_RETURN(const v1::Plan plan, Plan(request, proposal.seed()));
  ASSIGN_OR_RETURN(const Account account, request.tree.LogIn(call.deadline));
  const absl::Status allowed = CheckAccountMay(account, plan);
  const auto shown_only = [&](std::string_view message) {
    v1::Outcome outcome = Unwritten(v1::Outcome::STATUS_NOT_APPLIED, message, plan.previews());
    outcome.set_summary(Summary(plan, request.tree.name()));
    if (!allowed.ok()) outcome.add_warnings(allowed.message());
    return outcome;
  };
  if (request.set.dry_run)
    return shown_only("This was a dry run: nobody was asked and nothing was written.");
  RETURN_IF_ERROR(allowed);
  if (plan.steps().empty()) return NothingToWrite(plan);
  if (!call.client.can_ask()) {
    LogDecision(call.client, "cannot ask, so nothing is written");
    return shown_only(
        "Nothing was written, because this client cannot ask the user to confirm. Use a client "
        "that "
        "supports elicitation, or have the operator set GRAMPS_MCP_CONFIRMATION=when-supported.");
  }
  proposal.set_user(call.caller.user());
  proposal.set_arguments(Dump(request.call.arguments));
  return Ask(request, plan, std::move(proposal), {});
}

absl::StatusOr<Writer::Reply> Writer::Ask(const Request& request, const v1::Plan& plan,
                                          v1::Proposal proposal, Batch also) {
  proposal.set_digest(DigestOf(plan));
  *proposal.mutable_previews() = plan.previews();
  proposal.set_round(proposal.round() + 1);
  v1::Question question;
  ASSIGN_OR_RETURN(*question.mutable_state(),
                   proposals_.Add(request.tree.id(), proposal, std::move(also)));
  if (!request.call.call_key.empty()) {
    RETURN_IF_ERROR(mailbox_.Open(proposal.user(), question.state(), request.call.call_key));
  }
  question.set_message(absl::StrCat(
      proposal.round() > 1 ? "The tree changed while you were deciding, so please look again.\n\n"
                           : "",
      Summary(plan, request.tree.name())));
  question.set_schema(kConfirmationForm);
  return question;
}

v1::Outcome Writer::ResultOf(Tree& tree, const v1::Proposal& spent) {
  return spent.has_outcome() ? spent.outcome() : committer_.AwaitOutcome(tree, spent.change_id());
}

absl::StatusOr<Writer::Reply> Writer::Spend(const StoredProposal& stored, v1::Outcome outcome) {
  v1::Proposal spent = stored.proposal;
  *spent.mutable_outcome() = outcome;
  RETURN_IF_ERROR(store_.Apply(stored.Replace(spent)));
  return outcome;
}

absl::StatusOr<Writer::Reply> Writer::TakeAnswer(const Request& request,
                                                 const StoredProposal& stored) {
  if (stored.spent()) return ResultOf(request.tree, stored.proposal);
  const Decision decision = Decide(request.call.answer);
  LogDecision(request.call.call.client, decision.name);
  if (!decision.refusal.empty())
    return Spend(stored, Refused(request.call.answer, stored.proposal.previews()));

  absl::StatusOr<Reply> reply = CommitConfirmed(request, stored);
  // "Nothing was written" is true only if no twin of this call has taken the token meanwhile.
  if (reply.ok() || absl::IsAborted(reply.status())) return reply;
  return Spend(stored, Failure(reply.status()));
}

absl::StatusOr<Writer::Reply> Writer::CommitConfirmed(const Request& request,
                                                      const StoredProposal& stored) {
  ASSIGN_OR_RETURN(std::unique_ptr<Lease> lease,
                   committer_.Lock(request.tree, request.call.call.deadline));
  v1::Journal journal;
  ASSIGN_OR_RETURN(*journal.mutable_plan(), Plan(request, stored.proposal.seed()));
  const v1::Plan& plan = journal.plan();
  if (plan.steps().empty()) return Spend(stored, NothingToWrite(plan));

  v1::Proposal spent = stored.proposal;
  if (DigestOf(plan) != spent.digest()) {
    const bool again = spent.round() < kMaxRounds && request.call.call.client.can_ask();
    *spent.mutable_outcome() =
        Unwritten(v1::Outcome::STATUS_NOT_APPLIED,
                  absl::StrCat("The tree changed while the user was deciding",
                               again ? ", so they were asked again" : "",
                               ". Nothing was written for this answer."),
                  plan.previews());
    return again ? Ask(request, plan, stored.proposal, stored.Replace(spent))
                 : Spend(stored, spent.outcome());
  }
  journal.set_confirmed(true);
  journal.set_change_id(NewChangeId(clock_.TimeNow()));
  spent.set_change_id(journal.change_id());
  return Commit(request, std::move(lease), std::move(journal), stored.Replace(spent));
}

absl::StatusOr<Writer::Reply> Writer::CommitUnasked(const Request& request) {
  const Call& call = request.call.call;
  v1::Journal journal;
  journal.set_repeat_key(Sha256Hex(Dump({call.caller.user(), request.call.arguments})));
  const StoreKey repeat = RepeatKey(request.tree.id(), journal.repeat_key());
  ASSIGN_OR_RETURN(std::optional<std::string> earlier, store_.Get(repeat));
  std::unique_ptr<Lease> lease;
  if (!earlier) {
    ASSIGN_OR_RETURN(lease, committer_.Lock(request.tree, call.deadline));
    ASSIGN_OR_RETURN(earlier, store_.Get(repeat));  // A twin may have held the lease before us.
  }
  if (earlier) {
    lease.reset();
    return committer_.AwaitOutcome(request.tree, *earlier);
  }
  ASSIGN_OR_RETURN(*journal.mutable_plan(), Plan(request, RandomHex(16)));
  if (journal.plan().steps().empty()) return NothingToWrite(journal.plan());
  LogDecision(call.client, "cannot ask, so it is written unconfirmed");
  journal.set_change_id(NewChangeId(clock_.TimeNow()));
  Batch claim = Batch().RequireAbsent(repeat).Put(repeat, journal.change_id(), kRepeatWindow);
  return Commit(request, std::move(lease), std::move(journal), std::move(claim));
}

absl::StatusOr<Writer::Reply> Writer::Commit(const Request& request, std::unique_ptr<Lease> lease,
                                             v1::Journal journal, Batch claim) {
  const Call& call = request.call.call;
  ASSIGN_OR_RETURN(const Account account, request.tree.LogIn(call.deadline));
  RETURN_IF_ERROR(CheckAccountMay(account, journal.plan()));
  if (!journal.plan().undoes().empty()) {  // Sending the undone set again is then no repeat.
    ASSIGN_OR_RETURN(const v1::Journal undone,
                     LoadJournal(store_, request.tree.id(), journal.plan().undoes()));
    if (!undone.repeat_key().empty())
      claim.Delete(RepeatKey(request.tree.id(), undone.repeat_key()));
  }
  journal.set_tree(request.tree.id());
  journal.set_gramps_tree(account.gramps_tree);
  journal.set_user(call.caller.user());
  journal.set_client(ClientName(call.client));
  journal.set_create_time_ms(absl::ToUnixMillis(clock_.TimeNow()));
  RETURN_IF_ERROR(call.deadline.Check());  // The last moment at which the caller can back out.
  return committer_.Commit(request.tree, std::move(lease), std::move(journal), std::move(claim));
}

}  // namespace gramps_mcp
