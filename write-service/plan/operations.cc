#include "write-service/plan/operations.h"

#include <span>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "common/base/text.h"
#include "common/model/fields.h"
#include "write-service/plan/rules.h"

namespace gramps_mcp::write_service {
namespace {

constexpr size_t kLongestHandle = 50;
constexpr size_t kMaxRules = 10;

// The members that an operation of one kind takes, besides `op`.
struct OperationForm {
  v1::OperationKind kind;
  std::string_view name;
  std::vector<std::string_view> required;
  std::vector<std::string_view> optional;
};

const std::vector<OperationForm>& OperationForms() {
  static const std::vector<OperationForm> kForms = {
      {v1::OPERATION_KIND_CREATE, "create", {"type"}, {"object", "as", "upload"}},
      {v1::OPERATION_KIND_UPDATE, "update", {"type", "handle"}, {"changes", "add", "remove"}},
      {v1::OPERATION_KIND_DELETE, "delete", {"type", "handle"}, {}},
      {v1::OPERATION_KIND_MERGE, "merge", {"type", "handle", "duplicate"}, {}},
      {v1::OPERATION_KIND_UNDO, "undo", {"change_id"}, {}},
      {v1::OPERATION_KIND_REPLACE,
       "replace",
       {"type", "field", "find"},
       {"with", "regex", "handles"}},
      {v1::OPERATION_KIND_SPLIT_PLACES, "split_places", {}, {"type", "handles", "within"}}};
  return kForms;
}

std::string Trimmed(const Json& text) {
  return std::string(absl::StripAsciiWhitespace(json::Text(text)));
}

absl::Status CheckHandle(std::string_view field, const std::string& handle) {
  if (!handle.empty() && Characters(handle) <= kLongestHandle) return absl::OkStatus();
  return Invalid("`", field, "` must be text of 1 to ", kLongestHandle, " characters.");
}

absl::Status RefuseKeys(const Json& object, std::string_view where,
                        std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (object.contains(key))
      return Invalid("`", key, "` cannot be written. Leave it out of `", where, "`.");
  }
  return absl::OkStatus();
}

absl::Status ReadCreate(const Json& json, Operation& operation) {
  operation.upload = Trimmed(json::At(json, "upload"));
  if ((operation.type == model::RecordType::kMedia) == operation.upload.empty()) {
    return Invalid(
        operation.upload.empty()
            ? "media cannot be created without its file. Give `upload`, an id from upload_files."
            : "`upload` is only for the type media.");
  }
  if (!json.contains("object") && operation.upload.empty())
    return Invalid("\"create\" needs `object`.");
  Json& object = operation.fields = json.value("object", Json::object());
  if (!operation.upload.empty())
    RETURN_IF_ERROR(RefuseKeys(object, "object", {field::kPath, field::kMime, field::kChecksum}));
  RETURN_IF_ERROR(RefuseKeys(object, "object", {"backlinks", "extended", "profile"}));
  const std::string_view class_name = model::NamesOf(operation.type).class_name;
  if (!json::At(object, field::kClass).is_null() &&
      json::Text(json::At(object, field::kClass)) != class_name) {
    return Invalid("`_class` must be \"", class_name, "\" for this `type`, or be left out.");
  }
  if (const Json& handle = json::At(object, field::kHandle);
      !handle.is_null() && handle != Json("")) {
    operation.handle = Trimmed(handle);
    RETURN_IF_ERROR(CheckHandle("object.handle", operation.handle));
    if (!model::FitsInPath(operation.handle) || operation.handle.starts_with('@') ||
        absl::StrContains(operation.handle, ',') || OneLine(operation.handle) != operation.handle) {
      return Invalid(
          "`object.handle` may not hold a slash, a comma or a control character, or start "
          "with \"@\". Leave it out, and name the record with `as`.");
    }
  }
  object.erase(field::kHandle);
  operation.name = absl::StripPrefix(Trimmed(json::At(json, "as")), "@");
  return absl::OkStatus();
}

absl::Status ReadUpdate(const Json& json, Operation& operation) {
  operation.fields = json::At(json, "changes");
  operation.add = json::At(json, "add");
  operation.remove = json::At(json, "remove");
  if (operation.fields.empty() && operation.add.empty() && operation.remove.empty()) {
    return Invalid("an update needs at least one field in `changes`, `add` or `remove`.");
  }
  return RefuseKeys(
      operation.fields, "changes",
      {field::kHandle, field::kClass, field::kChange, "backlinks", "extended", "profile"});
}

absl::Status CheckAgainstEarlier(const Operation& operation, std::span<const Operation> earlier) {
  for (size_t i = 0; i < earlier.size(); ++i) {
    const Operation& other = earlier[i];
    if (!operation.name.empty() && operation.name == other.name) {
      return Invalid("`as` repeats the name ", Quote(operation.name), " of operations[", i, "].");
    }
    if (!operation.upload.empty() && operation.upload == other.upload)
      return Invalid("operations[", i,
                     "] files the same upload. Refer to that record by its `as`.");
    if (operation.type == other.type && (operation.kind == v1::OPERATION_KIND_SPLIT_PLACES ||
                                         other.kind == v1::OPERATION_KIND_SPLIT_PLACES)) {
      return Invalid("operations[", i,
                     "] is about places too. `split_places` reads them as they "
                     "are now, so send the two in separate sets.");
    }
    if (!operation.handle.empty() && operation.handle == other.handle &&
        operation.type == other.type && operation.kind != v1::OPERATION_KIND_MERGE &&
        other.kind != v1::OPERATION_KIND_MERGE &&
        (operation.kind == v1::OPERATION_KIND_CREATE) ==
            (other.kind == v1::OPERATION_KIND_CREATE)) {
      return Invalid("it is about the same record as operations[", i, "]. Join the two.");
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Operation> ReadOperation(const Json& json) {
  const auto form =
      std::ranges::find(OperationForms(), json::Text(json::At(json, "op")), &OperationForm::name);
  if (form == OperationForms().end()) return Invalid("`op` is unknown.");
  for (const std::string_view key : form->required) {
    if (!json.contains(key)) return Invalid("\"", form->name, "\" needs `", key, "`.");
  }
  for (const auto& [key, value] : json::Members(json)) {
    // Some models fill every property of a schema, with a blank where they mean nothing.
    if (key == "op" || absl::c_contains(form->required, key) ||
        absl::c_contains(form->optional, key) || json::IsBlank(value)) {
      continue;
    }
    return Invalid(
        "\"", form->name, "\" takes no `", key, "`. It takes: ",
        JoinPresent({absl::StrJoin(form->required, ", "), absl::StrJoin(form->optional, ", ")},
                    ", "),
        ".");
  }
  Operation operation{.kind = form->kind,
                      .type = model::RecordTypeNamed(json::Text(json::At(json, "type")))
                                  .value_or(model::RecordType::kPerson),
                      .handle = Trimmed(json::At(json, "handle")),
                      .duplicate = Trimmed(json::At(json, "duplicate")),
                      .change_id = Trimmed(json::At(json, "change_id"))};
  if (json.contains("handle")) RETURN_IF_ERROR(CheckHandle("handle", operation.handle));
  if (operation.kind == v1::OPERATION_KIND_CREATE) RETURN_IF_ERROR(ReadCreate(json, operation));
  if (operation.kind == v1::OPERATION_KIND_UPDATE) RETURN_IF_ERROR(ReadUpdate(json, operation));
  if (operation.kind == v1::OPERATION_KIND_MERGE) {
    if (operation.type == model::RecordType::kTag) return Invalid("Gramps cannot merge tags.");
    RETURN_IF_ERROR(CheckHandle("duplicate", operation.duplicate));
  }
  if (IsRule(operation.kind)) RETURN_IF_ERROR(ReadRule(json, operation));
  return operation;
}

std::string_view KindName(v1::OperationKind kind) {
  const auto form = std::ranges::find(OperationForms(), kind, &OperationForm::kind);
  return form == OperationForms().end() ? "" : form->name;
}

v1::OperationKind KindNamed(std::string_view name) {
  const auto form = std::ranges::find(OperationForms(), name, &OperationForm::name);
  return form == OperationForms().end() ? v1::OPERATION_KIND_UNSPECIFIED : form->kind;
}

const Json& ChangeSetArguments::OperationsSchema() {
  static const Json kSchema = [] {
    std::vector<std::string_view> kinds;
    std::ranges::transform(OperationForms(), std::back_inserter(kinds), &OperationForm::name);
    Json list = schema::List(schema::Closed(
        {{"op", schema::Choice(kinds)},
         {"type", {{"type", "string"}, {"enum", model::RecordTypePlurals()}}},
         {"handle", schema::String("update, delete, merge: the record's Gramps id or handle.")},
         {"object", schema::Of("object", "create: the new record.")},
         {"as",
          schema::String("create: a name by which other operations refer to it, as \"@name\".")},
         {"upload", schema::String("create media: its file, from upload_files.")},
         {"changes", schema::Of("object", "update: only the fields that change.")},
         {"add",
          schema::Of("object", "update: items to append, by list: {\"tag_list\": [\"ToDo\"]}.")},
         {"remove",
          schema::Of("object",
                     "update: items to take out, by list: {\"child_ref_list\": [\"I0007\"]}.")},
         {"duplicate",
          schema::String("merge: the record that is merged into `handle` and deleted.")},
         {"change_id", schema::String("undo: from the result of the set to reverse.")},
         {"field",
          schema::String("replace: a path such as \"primary_name.surname_list.surname\".")},
         {"find", schema::AnyText("replace: the text sought.")},
         {"with", schema::AnyText("replace: the new text; \\1 is a regex's group.")},
         {"regex", schema::Of("boolean", "replace: `find` is RE2.")},
         {"handles", schema::List(schema::String(), "Rules: only these records.")},
         {"within", schema::String("split_places: only places in this one.")}},
        {"op"}));
    list.update({{"minItems", 1}, {"maxItems", kMaxOperations}});
    return list;
  }();
  return kSchema;
}

const Json& ChangeSetArguments::CiteSchema() {
  static const Json kSchema = [] {
    Json cite = schema::Closed(
        {{"source", schema::String("A source's Gramps id, handle or \"@name\".")},
         {field::kPage, schema::String("Where in the source.")},
         {field::kConfidence, schema::Between(0, 4, "0 very low, 2 normal, 4 very high.")}},
        {"source"});
    cite["description"] = "Gives each event and child link that the set creates its own citation.";
    return cite;
  }();
  return kSchema;
}

absl::StatusOr<ChangeSet> ParseChangeSet(const ChangeSetArguments& arguments) {
  if (arguments.cursor && !arguments.dry_run) return Invalid("`cursor` is only for a dry run.");
  ChangeSet set{
      .cite = arguments.cite, .dry_run = arguments.dry_run, .page = {.cursor = arguments.cursor}};
  if (set.cite.is_object()) {
    set.cite[field::kSourceHandle] = json::At(set.cite, "source");
    set.cite.erase("source");
  }
  const Json::array_t& operations = json::Items(arguments.operations);
  for (const Json& json : operations) {
    absl::StatusOr<Operation> operation = ReadOperation(json);
    absl::Status status =
        operation.ok() ? CheckAgainstEarlier(*operation, set.operations) : operation.status();
    if (status.ok() && operation->kind == v1::OPERATION_KIND_UNDO && operations.size() > 1) {
      status = Invalid("an undo must be alone in its set.");
    }
    RETURN_IF_ERROR(Prefixed(status, "operations[", set.operations.size(), "]: "));
    operation->position = operation->index = static_cast<int>(set.operations.size());
    set.operations.push_back(*std::move(operation));
  }
  if (RulesIn(set).size() > kMaxRules)
    return Invalid("A set can have at most ", kMaxRules, " rules.");
  return set;
}

}  // namespace gramps_mcp::write_service
