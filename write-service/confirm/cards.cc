#include "write-service/confirm/cards.h"

#include "absl/strings/escaping.h"
#include "common/base/crypto.h"
#include "common/base/text.h"
#include "common/catalog/caller.h"
#include "write-service/confirm/card_content.h"
#include "write-service/confirm/card_json.h"
#include "write-service/confirm/card_page.h"
#include "write-service/plan/premises.h"
#include "write-service/plan/summary.h"

namespace gramps_mcp::write_service {
namespace {

constexpr std::string_view kNoteToModel =
    "Nothing is written yet. The user now sees these changes on a card, where they can trim, apply "
    "or cancel them. Stop and wait: the card reports the outcome in a message.";

absl::Status NothingTicked() {
  return absl::FailedPreconditionError("No change is ticked that has anything to write.");
}

absl::Status UnknownCard() {
  return absl::NotFoundError("This card has expired or is unknown. Ask for the changes again.");
}

}  // namespace

bool Cards::AreShownTo(const v1::Client& client) const {
  const Ui ui = writer_->options().ui;
  return ui == Ui::kAlways || (ui == Ui::kWhereSupported && client.shows_apps());
}

absl::StatusOr<std::string> Cards::Page(const catalog::Call& call) const {
  if (!AreShownTo(call.client)) return absl::NotFoundError("This client is not offered the card.");
  return CardPage(CanBeFetchedBy(call.client) ? secrets_.PageKeyOf(call.caller.user()) : "");
}

absl::StatusOr<catalog::ToolResult> Cards::Show(const catalog::ToolCall& call,
                                                const ChangeSetArguments& arguments) const {
  ASSIGN_OR_RETURN(const WriteRequest request, writer_->ReadRequest(call, call.tree, arguments));
  absl::StatusOr<catalog::ToolResult> result = Propose(request, call.arguments);
  return result.ok() ? *std::move(result)
                     : catalog::StructuredResult(OutcomeAsJson(UnwrittenOutcome(result.status())));
}

absl::StatusOr<std::variant<NewCard, v1::Outcome>> Cards::Prepare(WriteRequest request,
                                                                  const Json& arguments) const {
  v1::Proposal proposal;
  proposal.set_seed(RandomHex(16));
  ASSIGN_OR_RETURN(*proposal.mutable_rule_matches(), writer_->MatchRules(request));
  ASSIGN_OR_RETURN(request.set, ExpandRules(std::move(request.set), proposal.rule_matches()));
  ASSIGN_OR_RETURN(auto review,
                   writer_->Review(request, {.seed = proposal.seed(), .for_card = true}));
  if (const auto* outcome = std::get_if<v1::Outcome>(&review)) return *outcome;
  NewCard card{.plan = std::get<v1::Plan>(std::move(review))};
  const catalog::Call& call = request.call;
  const absl::Time now = writer_->clock().TimeNow();
  proposal.set_user(ProposerIn(request.tree->id(), call.caller));
  proposal.set_arguments(Dump(arguments));
  proposal.set_card_id(secrets_.NewId(request.tree->id(), call.caller.user()));
  proposal.set_client_name(call.client.name());
  proposal.set_client_version(call.client.version());
  proposal.set_create_time_ms(absl::ToUnixMillis(now));
  card.token = secrets_.TokenOf(proposal.card_id(), call.caller.user());
  card.proposal = OpenCard::Propose(request, card.plan, std::move(proposal));
  card.proposal.mutable_review_card()->set_expire_time_ms(
      absl::ToUnixMillis(now + kProposalLifetime));
  return card;
}

absl::StatusOr<catalog::ToolResult> Cards::Propose(const WriteRequest& request,
                                                   const Json& arguments) const {
  ASSIGN_OR_RETURN(const auto prepared, Prepare(request, arguments));
  if (const auto* outcome = std::get_if<v1::Outcome>(&prepared))
    return catalog::StructuredResult(OutcomeAsJson(*outcome));
  const auto& [token, proposal, plan] = std::get<NewCard>(prepared);
  const std::string& card_id = proposal.card_id();
  RETURN_IF_ERROR(writer_->proposals().Add(request.tree->id(), token, proposal));

  // Some clients give the model only the text, and some only the structured content.
  const std::string summary = Summary(plan, request.tree->name());
  catalog::ToolResult result =
      catalog::StructuredResult({{"card_id", card_id},
                                 {"message", kNoteToModel},
                                 {"summary", summary},
                                 {"warnings", WarningsIn(plan.previews())}});
  result.set_text(absl::StrCat(kNoteToModel, "\ncard_id: ", card_id, "\n\n", summary));
  result.set_meta(Dump(
      {{"gramps-mcp/card", {{"token", token}, {"card", CardAsJson(proposal.review_card())}}}}));
  return result;
}

absl::StatusOr<StoredCard> Cards::FindById(const std::string& card_id,
                                           const catalog::Call& call) const {
  return Find(secrets_.TokenOf(card_id, call.caller.user()), call);
}

absl::StatusOr<StoredCard> Cards::Find(const std::string& token, const catalog::Call& call) const {
  const std::string id = TreeOfCard(token);
  const absl::StatusOr<gramps::SharedTree> tree = writer_->trees().Find(id);
  if (!tree.ok() || !catalog::HasAccess(call.caller, id, catalog::Access::kWrite))
    return UnknownCard();
  absl::StatusOr<StoredProposal> stored =
      writer_->proposals().Find(id, ProposerIn(id, call.caller), token);
  if (absl::IsNotFound(stored.status()) || (stored.ok() && !stored->proposal.has_review_card()))
    return UnknownCard();
  RETURN_IF_ERROR(stored.status());
  return StoredCard{*tree, *std::move(stored)};
}

std::string_view Cards::StateOf(const StoredProposal& stored) const {
  if (stored.spent()) return stored.proposal.stale() ? "stale" : "closed";
  const absl::Time end = absl::FromUnixMillis(stored.proposal.review_card().expire_time_ms());
  return writer_->clock().TimeNow() < end ? "open" : "expired";
}

Json Cards::RecordOf(const StoredCard& card, const std::string& token, int page,
                     const catalog::Call& call) const {
  const v1::Proposal& proposal = card.stored.proposal;
  Json record =
      proposal.has_card_choices() ? ChoicesAsJson(proposal.card_choices()) : Json::object();
  record["state"] = StateOf(card.stored);
  record["card"] = CardAsJson(proposal.review_card(), page);
  if (record["state"] == "open") record["token"] = token;
  if (card.stored.spent())
    record["outcome"] = OutcomeAsJson(
        writer_->ResultOf(*card.tree, proposal, call.deadline.Within(kWaitForRunningSet)));
  return record;
}

absl::StatusOr<catalog::ToolResult> Cards::Get(const catalog::ToolCall& call,
                                               const GetCardArguments& arguments) const {
  if (!SecretsEqual(arguments.key, secrets_.PageKeyOf(call.call.caller.user()))) {
    return absl::PermissionDeniedError("`key` is wrong. Only the card itself can call this tool.");
  }
  const std::string token = secrets_.TokenOf(arguments.card_id, call.call.caller.user());
  const absl::StatusOr<StoredCard> card = Find(token, call.call);
  if (absl::IsNotFound(card.status())) return catalog::StructuredResult({{"state", "expired"}});
  RETURN_IF_ERROR(card.status());
  return catalog::StructuredResult(RecordOf(*card, token, 0, call.call));
}

absl::StatusOr<catalog::ToolResult> Cards::Revise(const catalog::ToolCall& call,
                                                  const ReviseArguments& arguments) const {
  if (Characters(arguments.comment.value_or("")) > kLongestComment)
    return Invalid("A comment can have at most ", kLongestComment, " characters.");
  ASSIGN_OR_RETURN(const Json record,
                   RetryOnceIfAborted([&] { return StoreRevision(call, arguments); }));
  return catalog::StructuredResult(record);
}

absl::StatusOr<catalog::ToolResult> Cards::ViewScan(const catalog::ToolCall& call,
                                                    const ScanArguments& arguments) const {
  ASSIGN_OR_RETURN(const StoredCard card, Find(arguments.token, call.call));
  const auto& scans = card.stored.proposal.review_card().scans();
  if (std::ranges::find(scans, arguments.media, &v1::Scan::media) == scans.end())
    return Invalid("This card has no such scan.");
  ASSIGN_OR_RETURN(
      catalog::ToolResult viewed,
      writer_->inspector().ViewMedia(
          call.call, card.tree->id(),
          {{"media", arguments.media}, {"page", arguments.page}, {"region", arguments.region}}));
  if (viewed.is_error()) return viewed;
  return catalog::StructuredResult(
      {{"url", absl::StrCat("data:", viewed.image().mime_type(), ";base64,",
                            absl::Base64Escape(viewed.image().data()))},
       {"pages", viewed.image().page_count()}});
}

absl::Status Cards::StoreWork(StoredProposal& stored, v1::Proposal revised) const {
  revised.mutable_review_card()->set_expire_time_ms(
      absl::ToUnixMillis(writer_->clock().TimeNow() + kProposalLifetime));
  return writer_->proposals().Revise(stored, std::move(revised));
}

absl::StatusOr<Json> Cards::StoreRevision(const catalog::ToolCall& call,
                                          const ReviseArguments& arguments) const {
  absl::StatusOr<StoredCard> card = Find(arguments.token, call.call);
  if (absl::IsNotFound(card.status())) return Json{{"state", "expired"}};
  RETURN_IF_ERROR(card.status());
  if (!IsOpen(card->stored)) return RecordOf(*card, arguments.token, arguments.page, call.call);
  v1::Proposal revised = card->stored.proposal;
  // Even no ticks and no edits ask for the card to be drawn anew.
  const bool redraws = !arguments.ticks.is_null() || !arguments.edits.is_null();
  if (redraws) {
    ASSIGN_OR_RETURN(OpenCard open,
                     OpenCard::Load(*writer_, call, card->tree->id(), std::move(revised)));
    RETURN_IF_ERROR(open.Correct(arguments.edits));
    RETURN_IF_ERROR(open.Tick(arguments.ticks));
    open.Draw(open.Plan());
    revised = open.proposal();
  }
  if (arguments.comment) revised.mutable_card_choices()->set_comment(*arguments.comment);
  // Reading a long card page by page is work on it too.
  if (redraws || arguments.comment || arguments.page > 0)
    RETURN_IF_ERROR(StoreWork(card->stored, std::move(revised)));
  Json record = RecordOf(*card, arguments.token, arguments.page, call.call);
  if (arguments.find_place.empty()) return record;
  const auto places =
      writer_->inspector().PlacesNamed(call.call, card->tree->id(), arguments.find_place);
  record["places"] = places.ok() ? Json::array() : Json();
  for (const auto& [handle, label] : places.value_or(std::vector<Inspector::NamedPlace>()))
    record["places"].push_back({{"handle", handle}, {"label", label}});
  return record;
}

absl::StatusOr<catalog::ToolResult> Cards::Confirm(const catalog::ToolCall& call,
                                                   const ConfirmArguments& arguments) const {
  const absl::StatusOr<CardResult> decided =
      RetryOnceIfAborted([&] { return Decide(call, arguments); });
  const CardResult card_result =
      decided.ok() ? *decided
                   : CardResult{UnwrittenOutcome(decided.status()),
                                absl::IsNotFound(decided.status()) ? "expired" : "open"};
  Json outcome = OutcomeAsJson(card_result.outcome);
  outcome["card_state"] = card_result.state;
  catalog::ToolResult result = catalog::StructuredResult(outcome);
  result.set_text(card_result.outcome.message());
  if (card_result.was_answered) result.set_meta(Dump({{"gramps-mcp/answered-before", true}}));
  return result;
}

absl::StatusOr<Cards::CardResult> Cards::Decide(const catalog::ToolCall& call,
                                                const ConfirmArguments& arguments) const {
  const bool other_tree =
      !arguments.tree.empty() && !SameIgnoringCase(arguments.tree, TreeOfCard(arguments.token));
  ASSIGN_OR_RETURN(const StoredCard card, Find(other_tree ? "" : arguments.token, call.call));
  const v1::Proposal& proposal = card.stored.proposal;
  if (card.stored.spent())
    return CardResult{writer_->ResultOf(*card.tree, proposal, call.call.deadline),
                      StateOf(card.stored), /*was_answered=*/true};
  if (StateOf(card.stored) == "expired") return UnknownCard();
  if (!arguments.cancel) return Apply(call, arguments, card);

  ASSIGN_OR_RETURN(v1::Outcome outcome, Decline(card.stored));
  LogDecision(call.call.client, "decline on the card");
  return CardResult{std::move(outcome), "closed"};
}

absl::StatusOr<v1::Outcome> Cards::Decline(const StoredProposal& stored) const {
  return writer_->Spend(stored, stored.proposal,
                        UnwrittenOutcome(v1::Outcome::STATUS_DECLINED, "The user declined.",
                                         stored.proposal.previews()));
}

absl::StatusOr<Cards::CardResult> Cards::Apply(const catalog::ToolCall& call,
                                               const ConfirmArguments& arguments,
                                               const StoredCard& card) const {
  ASSIGN_OR_RETURN(OpenCard open,
                   OpenCard::Load(*writer_, call, card.tree->id(), card.stored.proposal));
  RETURN_IF_ERROR(open.Choose(arguments.selection, arguments.edits));
  RETURN_IF_ERROR(open.CheckCorrections());
  ASSIGN_OR_RETURN(std::unique_ptr<Lease> lease, writer_->Lock(open.request(), card.stored));
  ASSIGN_OR_RETURN(OpenCard::Planned planned, open.Plan());
  if (planned.staleness.empty() && planned.plan.previews().empty()) return NothingTicked();

  // Without `plan`, all that the caller is known to have seen is the card of the whole set.
  const std::string unshown =
      arguments.plan.empty() ? UnshownChange(open.proposal().whole_plan(), planned.plan) : "";
  if (planned.staleness.empty() && !unshown.empty()) {
    if (!open.IsAsProposed()) {
      return Invalid(
          "With only these changes ticked, ", unshown,
          ", which the card does not show. Tick the others, or ask for just these changes anew.");
    }
    planned.staleness = absl::StrCat("Now ", unshown, " too.");
  }
  if (!open.IsAsProposed() || card.stored.proposal.has_card_choices()) open.Draw(planned);
  if (!planned.staleness.empty()) {
    LogDecision(call.call.client, "accept on the card, which is stale");
    ASSIGN_OR_RETURN(v1::Outcome outcome, CloseAsStale(card, open.proposal(), planned.staleness));
    return CardResult{std::move(outcome), "stale"};
  }
  if (!arguments.plan.empty() && arguments.plan != DigestOfDrawn(planned.plan)) {
    return absl::FailedPreconditionError(
        "The tree has changed, and with it what these changes would do. Please look at them "
        "again.");
  }
  LogDecision(call.call.client, "accept on the card");
  ASSIGN_OR_RETURN(v1::Outcome outcome, writer_->Commit(open.request(), std::move(lease),
                                                        WithoutCardParts(std::move(planned.plan)),
                                                        card.stored, open.proposal()));
  return CardResult{std::move(outcome), "closed"};
}

absl::StatusOr<v1::Outcome> Cards::CloseAsStale(const StoredCard& card, v1::Proposal proposal,
                                                std::string_view cause) const {
  proposal.set_stale(true);
  v1::Outcome outcome = UnwrittenOutcome(
      v1::Outcome::STATUS_NOT_APPLIED,
      absl::StrCat("The tree has changed since this card was drawn, so nothing was written. ",
                   cause, " Ask for the changes again."),
      proposal.previews());
  return writer_->Spend(card.stored, std::move(proposal), std::move(outcome));
}

}  // namespace gramps_mcp::write_service
