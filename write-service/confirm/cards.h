#pragma once

#include <string>

#include "write-service/confirm/card_secrets.h"
#include "write-service/confirm/open_card.h"

namespace gramps_mcp::write_service {

struct GetCardArguments : catalog::Arguments {
  std::string card_id = Required("card_id", schema::String("From the result of apply_changes."));
  std::string key = Required("key", schema::String("From the card's own page."));
};

inline constexpr int kLongestComment = 2000;

struct ReviseArguments : catalog::Arguments {
  std::string token = Required("token", schema::String("The card's token."));
  Json ticks = OrEmpty<Json>(
      "ticks", schema::List(schema::Closed({{"changes", schema::List(schema::Between(0, INT32_MAX),
                                                                     "By index. Default: all.")},
                                            {"ticked", schema::Of("boolean")}},
                                           {"ticked"}),
                            "What the user has ticked or unticked since the last call, in order."));
  Json edits = OrEmpty<Json>(
      "edits",
      schema::Of("object", "What they have corrected since, by key. Null restores a value."));
  std::optional<std::string> comment =
      Optional("comment", schema::AnyText("What they would say on cancelling."));
  int page =
      OrEmpty<int>("page", schema::Between(0, INT32_MAX, "Which page of the changes to return."));
  std::string find_place =
      OrEmpty("find_place", schema::ShortString("Also return the `places` of this name."));
};

struct ConfirmArguments : catalog::Arguments {
  std::string token = Required("token", schema::String("The card's token."));
  Json selection = OrEmpty<Json>(
      "selection", schema::Of("object", "Which changes are ticked, by index: {\"0\": true}."));
  Json edits = OrEmpty<Json>(
      "edits",
      schema::Of("object", "The values that the user corrected, by key: {\"ed0\": \"Ada\"}."));
  std::string plan =
      OrEmpty("plan", schema::String("The `plan` of the card that showed these choices."));
  std::string tree = OrEmpty("tree", schema::String("If given, it must be the card's tree."));
  bool cancel =
      OrEmpty<bool>("cancel", schema::Of("boolean", "Spend the token and write nothing."));
};

struct ScanArguments : catalog::Arguments {
  std::string token = Required("token", schema::String("The card's token."));
  std::string media = Required("media", schema::String("One of its `scans`."));
  int page = Required<int>("page", schema::Between(1, INT32_MAX));
  Json region = Required<Json>("region", schema::List(schema::Of("number"), "As for view_media."));
};

// A card that is planned and not stored yet.
struct NewCard {
  std::string token;
  v1::Proposal proposal;
  v1::Plan plan;
};

struct StoredCard {
  gramps::SharedTree tree;
  StoredProposal stored;
};

// Confirmation through the review card, in a chat or in a browser. Cheap to copy, and safe for
// concurrent use.
class Cards {
 public:
  // `writer` must outlive every copy.
  Cards(Writer& writer, std::string_view secret) : writer_(&writer), secrets_(secret) {}

  Writer& writer() const { return *writer_; }
  const CardSecrets& secrets() const { return secrets_; }

  bool AreShownTo(const v1::Client& client) const;
  bool CanBeFetchedBy(const v1::Client& client) const {
    return AreShownTo(client) && client.shows_apps();
  }

  absl::StatusOr<std::string> Page(const catalog::Call& call) const;

  // The handlers of `apply_changes`, `get_card`, `revise_card`, `confirm_changes` and
  // `view_card_scan`.
  absl::StatusOr<catalog::ToolResult> Show(const catalog::ToolCall& call,
                                           const ChangeSetArguments& arguments) const;
  absl::StatusOr<catalog::ToolResult> Get(const catalog::ToolCall& call,
                                          const GetCardArguments& arguments) const;
  absl::StatusOr<catalog::ToolResult> Revise(const catalog::ToolCall& call,
                                             const ReviseArguments& arguments) const;
  absl::StatusOr<catalog::ToolResult> Confirm(const catalog::ToolCall& call,
                                              const ConfirmArguments& arguments) const;
  absl::StatusOr<catalog::ToolResult> ViewScan(const catalog::ToolCall& call,
                                               const ScanArguments& arguments) const;

  // As `Writer::Review`, for a card. `arguments` are those of `apply_changes`.
  absl::StatusOr<std::variant<NewCard, v1::Outcome>> Prepare(WriteRequest request,
                                                             const Json& arguments) const;

  // NOT_FOUND alike for a card that is gone, never existed, or is somebody else's.
  absl::StatusOr<StoredCard> FindById(const std::string& card_id, const catalog::Call& call) const;

  // Whether its token can still be used.
  bool IsOpen(const StoredProposal& stored) const { return StateOf(stored) == "open"; }

  // Replaces an open card, and gives it its full time again.
  absl::Status StoreWork(StoredProposal& stored, v1::Proposal revised) const;

  // Each spends an open card's token without writing.
  absl::StatusOr<v1::Outcome> Decline(const StoredProposal& stored) const;
  absl::StatusOr<v1::Outcome> CloseAsStale(const StoredCard& card, v1::Proposal proposal,
                                           std::string_view cause) const;

 private:
  struct CardResult {
    v1::Outcome outcome;
    std::string_view state;     // "open" while the token can still be used.
    bool was_answered = false;  // Before this call.
  };

  absl::StatusOr<StoredCard> Find(const std::string& token, const catalog::Call& call) const;
  std::string_view StateOf(const StoredProposal& stored) const;
  Json RecordOf(const StoredCard& card, const std::string& token, int page,
                const catalog::Call& call) const;
  absl::StatusOr<catalog::ToolResult> Propose(const WriteRequest& request,
                                              const Json& arguments) const;
  absl::StatusOr<Json> StoreRevision(const catalog::ToolCall& call,
                                     const ReviseArguments& arguments) const;
  absl::StatusOr<CardResult> Decide(const catalog::ToolCall& call,
                                    const ConfirmArguments& arguments) const;
  absl::StatusOr<CardResult> Apply(const catalog::ToolCall& call, const ConfirmArguments& arguments,
                                   const StoredCard& card) const;

  Writer* writer_;
  CardSecrets secrets_;
};

}  // namespace gramps_mcp::write_service
