#include "write-service/writer.h"

#include "common/base/crypto.h"
#include "common/base/log.h"
#include "common/base/text.h"
#include "common/catalog/caller.h"
#include "write-service/commit/outcome.h"
#include "write-service/plan/gramps_source.h"
#include "write-service/plan/permissions.h"
#include "write-service/plan/summary.h"

namespace gramps_mcp::write_service {
namespace {

constexpr absl::Duration kRepeatWindow = absl::Minutes(10);
constexpr absl::Duration kLongestCall = absl::Hours(1);
constexpr int kChangesPerDryRun = 100;

bool HidesLiving(const WriteRequest& request) {
  return catalog::RightsOn(request.call.caller, request.tree->id()).hide_living();
}

// The reason why an earlier set blocks the tree may name living people, so it is withheld from a
// caller who may not see them.
absl::Status RedactBlockage(const WriteRequest& request, const absl::Status& blocked) {
  if (!absl::IsFailedPrecondition(blocked) || !HidesLiving(request)) return blocked;
  return absl::FailedPreconditionError(
      "This tree takes no changes just now. Its operator can see why with `gramps-mcp journal "
      "list`.");
}

absl::StatusOr<v1::Outcome> DryRun(const WriteRequest& request, const v1::Plan& plan) {
  v1::Outcome outcome = UnwrittenOutcome(
      v1::Outcome::STATUS_NOT_APPLIED,
      "This was a dry run: nobody was asked and nothing was written.", plan.previews());
  if (!NeedsDigest(plan)) {
    outcome.set_summary(Summary(plan, request.tree->name()));
    return outcome;
  }
  ASSIGN_OR_RETURN(const catalog::Paging paging,
                   catalog::Paging::Of(request.set.page, kChangesPerDryRun));
  const SummaryPage page = PageOfSummary(plan, request.tree->name(), paging);
  outcome.set_summary(page.text);
  outcome.set_next(page.next);
  outcome.set_total(plan.previews_size());
  if (!plan.left_alone().empty())
    outcome.add_warnings(absl::StrCat("The summary ends with ",
                                      Counted(plan.left_alone_size(), "record", "records"),
                                      " left alone."));
  if (!page.next.empty())
    *outcome.mutable_message() +=
        " For more of the summary, send it again with `next` as `cursor`.";
  return outcome;
}

}  // namespace

std::string ClientName(std::string_view name, std::string_view version) {
  if (name.empty()) return "an unnamed client";
  return absl::StrCat(name, version.empty() ? "" : " ", version);
}

void LogDecision(const v1::Client& client, std::string_view decision) {
  const std::string& protocol = client.protocol_version();
  Log(Level::kInfo, "apply_changes confirmation from ", ClientName(client.name(), client.version()),
      " (", protocol.empty() ? "in a browser" : "protocol ", protocol, "): ", decision);
}

absl::StatusOr<WriteRequest> Writer::ReadRequest(const catalog::ToolCall& call,
                                                 const std::string& tree,
                                                 const ChangeSetArguments& arguments) const {
  ASSIGN_OR_RETURN(const gramps::SharedTree found, trees_.Find(tree));
  ASSIGN_OR_RETURN(ChangeSet set, ParseChangeSet(arguments));
  return WriteRequest{call.call, found, std::move(set), call.request.request_id()};
}

absl::StatusOr<AllRuleMatches> Writer::MatchRules(const WriteRequest& request) {
  RETURN_IF_ERROR(
      CheckCallerMay(catalog::RightsOn(request.call.caller, request.tree->id()), request.set));
  const std::vector<v1::Rule> rules = RulesIn(request.set);
  if (rules.empty()) return AllRuleMatches();
  return inspector_.MatchRules(request.call, request.tree->id(), rules);
}

VisibilityLookup Writer::VisibilityFor(const catalog::Call& call, const std::string& tree) {
  if (!catalog::RightsOn(call.caller, tree).hide_living()) return nullptr;
  return std::bind_front(&Inspector::LookUpVisibility, &inspector_, std::cref(call), tree);
}

absl::StatusOr<v1::Plan> Writer::Plan(const WriteRequest& request, PlanOptions options) {
  ASSIGN_OR_RETURN(const AllRuleMatches matches, MatchRules(request));
  ASSIGN_OR_RETURN(const ChangeSet set,
                   matches.empty() ? request.set : ExpandRules(request.set, matches));
  // A field that is newer than our document would be taken for a stray one.
  request.tree->backend().LookForUpgrade(request.call.deadline);
  const std::string& tree = request.tree->id();
  options.places_named = [&](const std::string& name) {
    std::vector<std::string> labels;
    for (const auto& place : inspector_.PlacesNamed(request.call, tree, name)
                                 .value_or(std::vector<Inspector::NamedPlace>()))
      labels.push_back(place.label);
    return labels;
  };
  options.visibility = VisibilityFor(request.call, tree);
  if (options_.takes_uploads) {
    options.find_upload = std::bind_front(&uploads::Uploads::Find, uploads(),
                                          uploads::Owner{tree, request.call.caller.user()});
  }
  if (set.operations.front().kind == v1::OPERATION_KIND_UNDO) return PlanUndo(request, options);
  ASSIGN_OR_RETURN(const auto source, OpenGrampsSource(*request.tree, request.call.deadline));
  ASSIGN_OR_RETURN(v1::Plan plan, MakePlan(*source, set, options));
  inspector_.AddCautions(request.call, tree, plan);
  return plan;
}

absl::StatusOr<v1::Plan> Writer::PlanUndo(const WriteRequest& request, const PlanOptions& options) {
  const Operation& first = request.set.operations.front();
  const absl::StatusOr<v1::Journal> journal =
      LoadJournal(store_, request.tree->id(), first.change_id);
  if (absl::IsNotFound(journal.status()))
    return Invalid("This tree has no change set ", Quote(first.change_id), ".");
  RETURN_IF_ERROR(journal.status());
  if (clock_.TimeNow() > absl::FromUnixMillis(journal->create_time_ms()) + kUndoPeriod) {
    return Invalid("A set can be undone for ", kUndoPeriod / absl::Hours(24),
                   " days, and this one is older.");
  }
  if (!journal->has_outcome()) return Invalid("That set is not settled yet.");
  ASSIGN_OR_RETURN(const auto source, OpenGrampsSource(*request.tree, request.call.deadline));
  return MakeUndoPlan(*source, *journal, EachChangeInEffect(*journal), options);
}

absl::StatusOr<std::variant<v1::Plan, v1::Outcome>> Writer::Review(const WriteRequest& request,
                                                                   const PlanOptions& options) {
  if (!request.set.dry_run)
    RETURN_IF_ERROR(
        RedactBlockage(request, committer_.CheckNotBlocked(*request.tree, request.call.deadline)));
  ASSIGN_OR_RETURN(v1::Plan plan, Plan(request, options));
  ASSIGN_OR_RETURN(const gramps::Account account, request.tree->LogIn(request.call.deadline));
  const absl::Status allowed = CheckAccountMay(account, plan);
  if (request.set.dry_run) {
    ASSIGN_OR_RETURN(v1::Outcome outcome, DryRun(request, plan));
    if (!allowed.ok()) outcome.add_warnings(allowed.message());
    return outcome;
  }
  RETURN_IF_ERROR(allowed);
  if (plan.steps().empty()) return NothingToWrite(plan);
  return plan;
}

absl::StatusOr<std::unique_ptr<Lease>> Writer::Lock(const WriteRequest& request,
                                                    const StoredProposal& stored) {
  absl::StatusOr<std::unique_ptr<Lease>> lease =
      committer_.Lock(*request.tree, request.call.deadline);
  // A repeat of this call may have used the token while we waited, so that is checked first.
  RETURN_IF_ERROR(store_.Apply(store::Batch().Require(stored.key, stored.bytes)));
  RETURN_IF_ERROR(RedactBlockage(request, lease.status()));
  return lease;
}

v1::Outcome Writer::ResultOf(gramps::Tree& tree, const v1::Proposal& spent,
                             const Deadline& deadline) {
  return spent.has_outcome() ? spent.outcome()
                             : committer_.AwaitOutcome(tree, spent.change_id(), deadline);
}

absl::StatusOr<v1::Outcome> Writer::LookUpOutcome(const catalog::Call& call,
                                                  const std::string& tree,
                                                  const std::string& change_id) {
  ASSIGN_OR_RETURN(const gramps::SharedTree found, trees_.Find(tree));
  if (LoadJournalState(store_, tree, change_id).ok()) {
    v1::Outcome so_far =
        committer_.AwaitOutcome(*found, change_id, call.deadline.Within(kWaitForRunningSet));
    if (so_far.has_progress()) return so_far;  // Which names no record.
  }
  const absl::StatusOr<v1::Journal> journal = LoadJournal(store_, tree, change_id);
  // What was planned with the living shown may name them.
  if (absl::IsNotFound(journal.status()) ||
      (journal.ok() && catalog::RightsOn(call.caller, tree).hide_living() &&
       !journal->plan().hide_living()))
    return absl::NotFoundError(absl::StrCat("This tree has no change set ", Quote(change_id), "."));
  RETURN_IF_ERROR(journal.status());
  return journal->has_outcome() ? journal->outcome() : committer_.OutcomeSoFar(*found, change_id);
}

absl::StatusOr<Remains> Writer::RemainsOf(const WriteRequest& request,
                                          const std::string& change_id) {
  ASSIGN_OR_RETURN(const v1::Journal journal, LoadJournal(store_, request.tree->id(), change_id));
  return FindRemains(*request.tree, ChangesInEffect(journal), request.call.deadline);
}

absl::StatusOr<v1::Outcome> Writer::Spend(const StoredProposal& stored, v1::Proposal spent,
                                          v1::Outcome outcome) {
  *spent.mutable_outcome() = outcome;
  RETURN_IF_ERROR(store_.Apply(stored.Replace(std::move(spent))));
  return outcome;
}

absl::StatusOr<v1::Outcome> Writer::Commit(const WriteRequest& request,
                                           std::unique_ptr<Lease> lease, v1::Plan plan,
                                           const StoredProposal& stored, v1::Proposal spent) {
  if (plan.steps().empty()) return Spend(stored, std::move(spent), NothingToWrite(plan));
  v1::Journal journal;
  *journal.mutable_plan() = std::move(plan);
  journal.set_confirmed(true);
  journal.set_change_id(NewChangeId(clock_.TimeNow()));
  spent.set_change_id(journal.change_id());
  return Begin(request, std::move(lease), std::move(journal), stored.Replace(std::move(spent)),
               stored.proposal);
}

absl::StatusOr<std::optional<v1::Outcome>> Writer::OutcomeOfRepeat(const WriteRequest& request,
                                                                   const std::string& change_id) {
  v1::Outcome first = committer_.AwaitOutcome(*request.tree, change_id, request.call.deadline);
  if (first.status() != v1::Outcome::STATUS_APPLIED) return first;
  ASSIGN_OR_RETURN(const v1::Journal journal, LoadJournal(store_, request.tree->id(), change_id));
  ASSIGN_OR_RETURN(const Remains remains,
                   FindRemains(*request.tree, ChangesInEffect(journal), request.call.deadline));
  if (remains.untouched) return first;
  if (remains.changes.empty()) return std::nullopt;
  return UnwrittenOutcome(
      v1::Outcome::STATUS_NOT_APPLIED,
      absl::StrCat("Nothing was written now. The same set was written a moment ago, as ", change_id,
                   ", and its records have been changed since. Read them and send what is still "
                   "missing, or send this again after ten minutes."),
      journal.plan().previews());
}

absl::StatusOr<v1::Outcome> Writer::CommitUnconfirmed(const WriteRequest& request,
                                                      const Json& arguments) {
  v1::Journal journal;
  journal.set_repeat_key(
      Sha256Hex(Dump({request.call.caller.user(), HidesLiving(request), arguments})));
  const store::StoreKey repeat = RepeatKey(request.tree->id(), journal.repeat_key());
  ASSIGN_OR_RETURN(std::optional<std::string> earlier, store_.Get(repeat));
  if (earlier) {
    ASSIGN_OR_RETURN(std::optional<v1::Outcome> outcome, OutcomeOfRepeat(request, *earlier));
    if (outcome) return *std::move(outcome);
  }
  absl::StatusOr<std::unique_ptr<Lease>> lease =
      committer_.Lock(*request.tree, request.call.deadline);
  // A repeat of this call may have written the set while we waited.
  RETURN_IF_ERROR(store_.Apply(store::Batch().Require(repeat, earlier)));
  RETURN_IF_ERROR(RedactBlockage(request, lease.status()));

  ASSIGN_OR_RETURN(*journal.mutable_plan(), Plan(request, {.seed = RandomHex(16)}));
  if (journal.plan().steps().empty()) return NothingToWrite(journal.plan());
  LogDecision(request.call.client, "cannot ask, so it is written unconfirmed");
  journal.set_change_id(NewChangeId(clock_.TimeNow()));
  store::Batch claim =
      store::Batch().Require(repeat, earlier).Put(repeat, journal.change_id(), kRepeatWindow);
  return Begin(request, *std::move(lease), std::move(journal), std::move(claim));
}

absl::StatusOr<v1::Outcome> Writer::Begin(const WriteRequest& request, std::unique_ptr<Lease> lease,
                                          v1::Journal journal, store::Batch claim,
                                          const v1::Proposal& proposal) {
  const catalog::Call& call = request.call;
  ASSIGN_OR_RETURN(const gramps::Account account, request.tree->LogIn(call.deadline));
  RETURN_IF_ERROR(CheckAccountMay(account, journal.plan()));
  if (!journal.plan().undoes().empty()) {
    // After an undo, sending the undone set again must write it anew.
    ASSIGN_OR_RETURN(const v1::Journal undone,
                     LoadJournal(store_, request.tree->id(), journal.plan().undoes()));
    if (!undone.repeat_key().empty())
      claim.Delete(RepeatKey(request.tree->id(), undone.repeat_key()));
    claim.Put(UndoKey(request.tree->id(), undone.change_id()), journal.change_id(), kAuditPeriod);
  }
  journal.set_tree(request.tree->id());
  journal.set_gramps_tree(account.gramps_tree);
  journal.set_user(call.caller.user());
  journal.set_client(ClientName(call.client.name(), call.client.version()));
  journal.set_create_time_ms(absl::ToUnixMillis(clock_.TimeNow()));
  v1::OpenJournal begun;
  begun.set_tree(journal.tree());
  begun.set_change_id(journal.change_id());
  claim.Put(CallKey(call.caller.user(), request.request_id), begun.SerializeAsString(),
            kLongestCall);
  if (!proposal.review_card().is_users_own()) {
    claim.Put(LatestSetKey(journal.tree(), ProposerIn(journal.tree(), call.caller)),
              proposal.card_id().empty() ? journal.change_id() : proposal.card_id(), kUndoPeriod);
  }
  RETURN_IF_ERROR(call.deadline.Check());  // The last moment at which the caller can back out.
  return committer_.Commit(*request.tree, std::move(lease), std::move(journal), std::move(claim));
}

}  // namespace gramps_mcp::write_service
