// What write-service declares to clients.
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "common/gramps/per_document.h"
#include "write-service/commit/outcome.h"
#include "write-service/record_schemas.h"
#include "write-service/service.h"

namespace gramps_mcp {
namespace {

// Under 2,048 characters, where Claude Code cuts it.
constexpr const char* kApplyChangesDescription =
    R"(The only way to change a tree. Takes 1 to 20 operations, shows the user a summary to confirm, and writes all of them or none. Read the result's `status`: only "applied" means that it is done.
- create (type, object, as): not for media. Other operations refer to the new record as "@name".
- update (type, handle, and changes, add or remove): in `changes` objects merge, a list replaces the whole list, and null clears. Prefer `add` and `remove` for lists.
- delete (type, handle); merge (type, handle, duplicate).
- undo (change_id): alone in its set; reverses an applied set for 90 days.
Refer to records by Gramps id (I0044), handle or "@name", and to tags by name. Write dates as text ("abt 1850", "12 March 1850", "between 1842 and 1845"), types as names ("Baptism"), and a note's text as a string. gender: 0 female, 1 male, 2 unknown, 3 other.
Link people through the family (father_handle, mother_handle, child_ref_list); their own family lists follow. Attach an event through the person's or family's event_ref_list, with a role if it is not "Primary". Give a new place its lat and long if you know them. Search first, so as not to add what exists. The resource gramps://schema/{type} describes every field.
Example: [{"op":"create","type":"events","as":"birth","object":{"type":"Birth","date":"4 March 1850","place":"P0031"}},{"op":"create","type":"people","as":"ada","object":{"gender":0,"primary_name":{"first_name":"Ada","surname_list":[{"surname":"Wren"}]},"event_ref_list":[{"ref":"@birth"}]}},{"op":"update","type":"families","handle":"F0017","add":{"child_ref_list":[{"ref":"@ada"}]}}])";

Tool ApplyChangesTool(const Json& document, Writer& writer) {
  Json properties = ChangeSetProperties();
  Json& operation = properties["operations"]["items"]["properties"];
  // In two halves, since some clients cut a description at 1,024 characters.
  const FieldGuide guide = MakeFieldGuide(document);
  operation["object"]["description"] =
      absl::StrCat(Text(operation["object"]["description"]), " ", guide.records);
  operation["changes"]["description"] = absl::StrCat(Text(operation["changes"]["description"]),
                                                     " Objects within records: ", guide.parts);
  return {.name = "apply_changes",
          .title = "Change the tree",
          .description = kApplyChangesDescription,
          .toolset = "write",
          .access = Access::kWrite,
          .properties = std::move(properties),
          .required = {"operations"},
          .output_schema = OutcomeSchema(),
          .meta = {{"anthropic/requiresUserInteraction", true}},
          .handler = [&writer](const ToolCall& call) -> absl::StatusOr<ToolResult> {
            ASSIGN_OR_RETURN(const Writer::Reply reply, writer.ApplyChanges(call));
            if (const auto* outcome = std::get_if<v1::Outcome>(&reply)) {
              return StructuredResult(OutcomeAsJson(*outcome));
            }
            ToolResult asking;
            *asking.mutable_question() = std::get<v1::Question>(reply);
            return asking;
          }};
}

Resource SchemaResource(const Trees& trees) {
  return {.uri = "gramps://schema/{type}",
          .name = "gramps-schema",
          .description = absl::StrCat("The fields of a record, as JSON Schema. The type is one of ",
                                      absl::StrJoin(RecordTypePlurals(), ", "), "."),
          .mime_type = "application/json",
          .read = [&trees](const Call& call, std::string_view name) -> absl::StatusOr<std::string> {
            const std::optional<RecordType> type = RecordTypeNamed(name);
            if (!type) {
              return absl::NotFoundError(
                  absl::StrCat("Unknown type ", Quote(name),
                               ". The types are: ", absl::StrJoin(RecordTypePlurals(), ", "), "."));
            }
            ASSIGN_OR_RETURN(const ApiDocument* document, trees.NewestDocument(call.deadline));
            return Dump(WritableSchema(document->json, *type));
          }};
}

}  // namespace

void AddWriteOffer(const Trees& trees, Writer& writer, Catalog& catalog) {
  catalog.Add(PerDocument<std::vector<Tool>>(trees, [&writer](const Json& document) {
    return std::vector{ApplyChangesTool(document, writer)};
  }));
  catalog.Add(SchemaResource(trees));
}

}  // namespace gramps_mcp
