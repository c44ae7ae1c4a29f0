// What write-service declares to clients.
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "common/gramps/per_document.h"
#include "write-service/commit/outcome.h"
#include "write-service/confirm/card_page.h"
#include "write-service/confirm/card_report.h"
#include "write-service/confirm/questions.h"
#include "write-service/record_schemas.h"
#include "write-service/service.h"
#include "write-service/upload/drop_page.h"

namespace gramps_mcp::write_service {
namespace {

// Under 2,048 characters, where Claude Code cuts it.
constexpr const char* kApplyChangesDescription =
    R"(The only way to change a tree. Takes 1 to 200 operations, shows the user a summary to confirm, and writes all of them or none. Read the result's `status`: only "applied" means that it is done.
- create (type, object, as; media needs upload). Other operations refer to the new record as "@name".
- update (type, handle, and changes, add or remove): in `changes` objects merge, a list replaces the whole list, and null clears. Prefer `add` and `remove` for lists.
- delete (type, handle); merge (type, handle, duplicate).
- undo (change_id): alone in its set; reverses an applied set for 90 days.
- Rules, for up to 5,000 records at once: replace (type, field, find, with) in any text field; split_places turns "Town, County, State" into a hierarchy.
Refer to records by Gramps id (I0044), handle or "@name", and to tags by name. Write dates as text ("abt 1850", "12 March 1850", "between 1842 and 1845"), types as names ("Baptism"), and a note's text as a string. gender: 0 female, 1 male, 2 unknown, 3 other.
Link people through the family (father_handle, mother_handle, child_ref_list); their own family lists follow. Attach an event through the person's or family's event_ref_list, with a role if it is not "Primary". Give a new place its lat and long if you know them. Search first, so as not to add what exists. The resource gramps://schema/{type} describes every field.
Example: [{"op":"create","type":"events","as":"birth","object":{"type":"Birth","date":"4 March 1850","place":"P0031"}},{"op":"create","type":"people","as":"ada","object":{"gender":0,"primary_name":{"first_name":"Ada","surname_list":[{"surname":"Wren"}]},"event_ref_list":[{"ref":"@birth"}]}},{"op":"update","type":"families","handle":"F0017","add":{"child_ref_list":[{"ref":"@ada"}]}}])";

template <typename Handle>
catalog::Tool ApplyChangesTool(const FieldGuide& guide, Handle handle) {
  catalog::Tool tool =
      catalog::WithArguments<ChangeSetArguments>({.name = "apply_changes",
                                                  .title = "Change the tree",
                                                  .description = kApplyChangesDescription,
                                                  .toolset = "write",
                                                  .access = catalog::Access::kWrite,
                                                  .effect = catalog::Effect::kChanges},
                                                 std::move(handle));
  // The guide goes in two halves, since some clients cut a description at 1,024 characters.
  Json& operation = tool.properties["operations"]["items"]["properties"];
  operation["object"]["description"] =
      absl::StrCat(json::Text(operation["object"]["description"]), " ", guide.records);
  operation["changes"]["description"] = absl::StrCat(
      json::Text(operation["changes"]["description"]), " Objects within records: ", guide.parts);
  return tool;
}

catalog::Tool AskingByQuestion(const FieldGuide& guide, const Cards& cards) {
  catalog::Tool tool = ApplyChangesTool(guide, std::bind_front(ApplyWithQuestion, cards));
  tool.output_schema = OutcomeSchema();
  tool.meta = {{"anthropic/requiresUserInteraction", true}};
  tool.offered_to = [cards](const v1::Client& client) { return !cards.AreShownTo(client); };
  return tool;
}

catalog::Tool AskingByCard(const FieldGuide& guide, const Cards& cards) {
  catalog::Tool tool = ApplyChangesTool(guide, std::bind_front(&Cards::Show, cards));
  tool.meta = CardApp().ToolMeta();
  tool.offered_to = std::bind_front(&Cards::AreShownTo, cards);
  return tool;
}

catalog::Tool ConfirmChangesTool(const Cards& cards) {
  return catalog::WithArguments<ConfirmArguments>(
      {.name = "confirm_changes",
       .title = "Apply or cancel a review card",
       .description =
           "For the review card alone, when the user presses Apply or Cancel. Never call it "
           "yourself.",
       .toolset = "write",
       .access = catalog::Access::kWrite,
       .effect = catalog::Effect::kChanges,
       .takes_tree = false,
       .meta = ForPagesOnly(),
       .offered_to = std::bind_front(&Cards::AreShownTo, cards)},
      std::bind_front(&Cards::Confirm, cards));
}

catalog::Tool GetCardTool(const Cards& cards) {
  return catalog::WithArguments<GetCardArguments>(
      {.name = "get_card",
       .title = "Load a review card",
       .description =
           "For the review card alone, which learns its content and state from it. Never call "
           "it yourself.",
       .toolset = "write",
       .access = catalog::Access::kWrite,
       .takes_tree = false,
       .meta = ForPagesOnly(),
       .offered_to = std::bind_front(&Cards::CanBeFetchedBy, cards)},
      std::bind_front(&Cards::Get, cards));
}

catalog::Tool ReviseCardTool(const Cards& cards) {
  return catalog::WithArguments<ReviseArguments>(
      {.name = "revise_card",
       .title = "Redraw a review card",
       .description =
           "For the review card alone, when the user ticks or corrects. Never call it yourself.",
       .toolset = "write",
       .access = catalog::Access::kWrite,
       .takes_tree = false,
       .meta = ForPagesOnly(),
       .offered_to = std::bind_front(&Cards::AreShownTo, cards)},
      std::bind_front(&Cards::Revise, cards));
}

catalog::Tool ViewCardScanTool(const Cards& cards) {
  return catalog::WithArguments<ScanArguments>(
      {.name = "view_card_scan",
       .title = "Show a scan on a review card",
       .description = "For the review card alone. Never call it yourself.",
       .toolset = "write",
       .access = catalog::Access::kWrite,
       .takes_tree = false,
       .meta = ForPagesOnly(),
       .offered_to = std::bind_front(&Cards::AreShownTo, cards)},
      std::bind_front(&Cards::ViewScan, cards));
}

struct OutcomeArguments : catalog::Arguments {
  std::string change_id =
      OrEmpty("change_id", schema::ShortString("Or a card_id. Default: your last set."));
};

catalog::Tool GetOutcomeTool(const Cards& cards) {
  return catalog::WithArguments<OutcomeArguments>(
      {.name = "get_outcome",
       .title = "How a change set ended",
       .description = "The result of apply_changes, or its `progress`. A set goes on when its call "
                      "times out: ask here, and do not resend it.",
       .toolset = "write",
       .access = catalog::Access::kWrite},
      [cards](const catalog::ToolCall& call, const OutcomeArguments& arguments) {
        return ReportOnSet(cards, call, arguments.change_id);
      });
}

catalog::Resource CardResource(const Cards& cards) {
  return {.uri = CardApp().uri(),
          .mime_type = std::string(catalog::kAppMimeType),
          .access = catalog::Access::kWrite,
          .listed = false,
          .meta = {{"ui", {{"prefersBorder", true}}}},
          .read = [cards](const catalog::Call& call, const catalog::Choices& /*choices*/) {
            return cards.Page(call);
          }};
}

catalog::Resource SchemaResource(const gramps::Trees& trees) {
  return {.uri = "gramps://schema/{type}",
          .name = "gramps-schema",
          .description = absl::StrCat("The fields of a record, as JSON Schema. The type is one of ",
                                      absl::StrJoin(model::RecordTypePlurals(), ", "), "."),
          .mime_type = "application/json",
          .access = catalog::Access::kWrite,
          .read = [&trees](const catalog::Call& call,
                           const catalog::Choices& choices) -> absl::StatusOr<std::string> {
            const std::string& name = choices.at("type");
            const std::optional<model::RecordType> type = model::RecordTypeNamed(name);
            if (!type) {
              return absl::NotFoundError(absl::StrCat(
                  "Unknown type ", Quote(name),
                  ". The types are: ", absl::StrJoin(model::RecordTypePlurals(), ", "), "."));
            }
            ASSIGN_OR_RETURN(const gramps::ApiDocument* document,
                             trees.NewestDocument(call.deadline));
            return Dump(WritableSchema(document->json, *type));
          }};
}

}  // namespace

void RegisterTools(const Cards& cards, catalog::Catalog& catalog) {
  catalog.Add(gramps::PerDocument<std::vector<catalog::Tool>>(
      cards.writer().trees(), [cards](const Json& document) {
        const FieldGuide guide = MakeFieldGuide(document);
        return std::vector{
            AskingByQuestion(guide, cards), AskingByCard(guide, cards), GetOutcomeTool(cards),
            ConfirmChangesTool(cards),      GetCardTool(cards),         ReviseCardTool(cards),
            ViewCardScanTool(cards)};
      }));
  if (cards.writer().options().takes_uploads) RegisterUploadTools(cards.writer(), catalog);
  catalog.Add(SchemaResource(cards.writer().trees()));
  catalog.Add(CardResource(cards));
}

void RegisterCardTools(const Cards& cards, catalog::Catalog& catalog) {
  for (catalog::Tool tool : {ConfirmChangesTool(cards), GetCardTool(cards), ReviseCardTool(cards),
                             ViewCardScanTool(cards)}) {
    tool.offered_to = nullptr;
    catalog.Add(std::move(tool));
  }
}

}  // namespace gramps_mcp::write_service
