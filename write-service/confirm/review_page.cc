#include "write-service/confirm/review_page.h"

#include "write-service/confirm/card_page.h"
#include "write-service/confirm/linked_cards.h"

namespace gramps_mcp::write_service {
namespace {

constexpr std::string_view kActivityClient = "the activity page";

absl::Status CheckMayReview(const Cards& cards, const catalog::Call& call,
                            const std::string& card_id) {
  if (!IsCardId(card_id))
    return absl::NotFoundError("This link is not complete. Copy the whole of it, and try again.");
  if (!cards.secrets().WasMadeFor(card_id, call.caller.user())) {
    return absl::PermissionDeniedError(absl::StrCat(
        "These changes were proposed for somebody else, and only they can review them. You are "
        "here as ",
        call.caller.user(), "."));
  }
  if (catalog::HasAccess(call.caller, TreeOfCard(card_id), catalog::Access::kWrite))
    return absl::OkStatus();
  return absl::PermissionDeniedError("Your role or your key does not let you change this tree.");
}

absl::Status ExplainMissing(const Cards& cards, const std::string& user,
                            const std::string& card_id) {
  const auto with_the_living =
      cards.writer().proposals().Find(TreeOfCard(card_id), Proposer(user, /*hide_living=*/false),
                                      cards.secrets().TokenOf(card_id, user));
  if (with_the_living.ok()) {
    return absl::PermissionDeniedError(
        "These changes may name living people, who are hidden from you here. Use the key that your "
        "assistant connects with.");
  }
  return absl::NotFoundError(
      "This link has expired. If you still want these changes, ask your assistant for them again.");
}

}  // namespace

absl::StatusOr<OwnCard> FindOwnCard(const Cards& cards, catalog::Call call,
                                    const std::string& card_id) {
  absl::StatusOr<StoredCard> card = cards.FindById(card_id, call);
  if (absl::IsNotFound(card.status())) {
    call.caller = catalog::WithoutTheLiving(std::move(call.caller), TreeOfCard(card_id));
    card = cards.FindById(card_id, call);
  }
  RETURN_IF_ERROR(card.status());
  call.client.set_name(card->stored.proposal.client_name());
  call.client.set_version(card->stored.proposal.client_version());
  return OwnCard{std::move(call), *std::move(card)};
}

absl::StatusOr<v1::OpenReviewResponse> ReviewPage::Open(
    const catalog::Call& call, const v1::OpenReviewRequest& request) const {
  RETURN_IF_ERROR(CheckMayReview(cards_, call, request.card_id()));
  const absl::Status found = FindOwnCard(cards_, call, request.card_id()).status();
  if (absl::IsNotFound(found)) return ExplainMissing(cards_, call.caller.user(), request.card_id());
  RETURN_IF_ERROR(found);
  v1::OpenReviewResponse page;
  page.set_html(CardPage(cards_.secrets().PageKeyOf(call.caller.user())));
  page.set_script_hash(CardApp().script_hash());
  return page;
}

absl::StatusOr<v1::CallReviewResponse> ReviewPage::Call(
    const catalog::Call& call, const v1::CallReviewRequest& request) const {
  RETURN_IF_ERROR(CheckMayReview(cards_, call, request.card_id()));
  const absl::StatusOr<OwnCard> own = FindOwnCard(cards_, call, request.card_id());
  // Of a card that is gone, the tools themselves tell the page.
  if (!own.ok() && !absl::IsNotFound(own.status())) return own.status();
  v1::CallToolRequest tool_call;
  tool_call.set_name(request.tool());
  tool_call.set_arguments(request.arguments());
  v1::CallReviewResponse response;
  ASSIGN_OR_RETURN(*response.mutable_result(),
                   card_tools_.CallTool(own.ok() ? own->call : call, tool_call));
  return response;
}

absl::StatusOr<v1::ProposeUndoResponse> ReviewPage::ProposeUndo(
    catalog::Call call, const v1::ProposeUndoRequest& request) const {
  if (!card_tools_.Offers(call, "confirm_changes") ||
      !catalog::HasAccess(call.caller, request.tree(), catalog::Access::kWrite)) {
    return absl::FailedPreconditionError("You cannot change this tree from here.");
  }
  call.client.set_name(kActivityClient);
  const Json arguments = {
      {"operations", Json::array({{{"op", "undo"}, {"change_id", request.change_id()}}})}};
  const v1::CallToolRequest none;
  const catalog::ToolCall tool_call{call, request.tree(), arguments, none};
  ASSIGN_OR_RETURN(
      const WriteRequest undo,
      cards_.writer().ReadRequest(tool_call, request.tree(),
                                  catalog::ArgumentsFrom<ChangeSetArguments>(arguments)));
  const auto proposed = RetryOnceIfAborted(
      [&] { return ProposeByLink(cards_, tool_call, undo, {.is_users_own = true}); });
  if (absl::IsInvalidArgument(proposed.status()) || absl::IsPermissionDenied(proposed.status()))
    return absl::FailedPreconditionError(ForTheUser("It cannot be done", proposed.status()));
  RETURN_IF_ERROR(proposed.status());
  if (std::holds_alternative<v1::Outcome>(*proposed))
    return absl::FailedPreconditionError("Nothing of these changes is left in the tree.");
  v1::ProposeUndoResponse response;
  response.set_card_id(std::get<StoredCard>(*proposed).stored.proposal.card_id());
  return response;
}

}  // namespace gramps_mcp::write_service
