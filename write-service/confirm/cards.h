#pragma once

#include <string>

#include "write-service/confirm/selection.h"
#include "write-service/writer.h"

namespace gramps_mcp::write_service {

// Confirmation through the review card. Cheap to copy, and safe for concurrent use.
//
// The model sees a card's id, so the id opens nothing. The token is derived from it with the
// server's secret, and reaches only the card: in a result's `_meta`, or in exchange for a key that
// stands in the card's own page.
class Cards {
 public:
  Cards(Writer& writer, std::string_view secret);  // `writer` must outlive every copy.

  bool AreShownTo(const v1::Client& client) const;
  bool CanBeFetchedBy(const v1::Client& client) const {
    return AreShownTo(client) && client.shows_apps();
  }

  absl::StatusOr<std::string> Page(const catalog::Call& call) const;
  absl::StatusOr<catalog::ToolResult> Show(const catalog::ToolCall& call) const;  // apply_changes
  absl::StatusOr<catalog::ToolResult> Get(const catalog::ToolCall& call) const;   // get_card
  absl::StatusOr<catalog::ToolResult> Confirm(
      const catalog::ToolCall& call) const;  // confirm_changes

 private:
  struct Card {
    gramps::Tree& tree;
    StoredProposal stored;
  };
  struct Verdict {
    v1::Outcome outcome;
    std::string_view state;  // "open" while the token can still be used.
  };

  std::string Derive(std::string_view purpose, const catalog::Call& call) const;
  std::string TokenOf(const std::string& card_id, const catalog::Call& call) const;
  absl::StatusOr<Card> Find(const std::string& token, const catalog::Call& call) const;
  absl::StatusOr<catalog::ToolResult> Draw(const WriteRequest& request,
                                           const Json& arguments) const;
  absl::StatusOr<Verdict> Decide(const catalog::ToolCall& call) const;
  absl::StatusOr<Verdict> Apply(const catalog::ToolCall& call, const Card& card) const;
  absl::StatusOr<v1::Plan> PlanSelection(const WriteRequest& request, const v1::Proposal& proposal,
                                         const Selection& selection) const;

  Writer* writer_;
  std::string key_;
};

}  // namespace gramps_mcp::write_service
