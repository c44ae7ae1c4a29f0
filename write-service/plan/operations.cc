#include "write-service/plan/operations.h"

#include <span>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "common/base/text.h"

namespace gramps_mcp::write_service {
namespace {

constexpr size_t kLongestHandle = 50;

struct OperationForm {
  std::string_view name;
  std::vector<std::string_view> required;
  std::vector<std::string_view> optional;
};

// In the order of `Operation::Kind`.
const std::vector<OperationForm>& OperationForms() {
  static const std::vector<OperationForm> kForms = {
      {"create", {"type", "object"}, {"as"}},
      {"update", {"type", "handle"}, {"changes", "add", "remove"}},
      {"delete", {"type", "handle"}, {}},
      {"merge", {"type", "handle", "duplicate"}, {}},
      {"undo", {"change_id"}, {}}};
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
  if (operation.type == model::RecordType::kMedia) {
    return Invalid(
        "media cannot be created here, because Gramps makes it from the file itself. "
        "Upload the file in Gramps Web, then update its record.");
  }
  Json& object = operation.fields = json::At(json, "object");
  RETURN_IF_ERROR(RefuseKeys(object, "object", {"backlinks", "extended", "profile"}));
  const std::string_view class_name = model::NamesOf(operation.type).class_name;
  if (!json::At(object, "_class").is_null() &&
      json::Text(json::At(object, "_class")) != class_name) {
    return Invalid("`_class` must be \"", class_name, "\" for this `type`, or be left out.");
  }
  if (const Json& handle = json::At(object, "handle"); !handle.is_null() && handle != Json("")) {
    operation.handle = Trimmed(handle);
    RETURN_IF_ERROR(CheckHandle("object.handle", operation.handle));
    if (!model::FitsInPath(operation.handle) || operation.handle.starts_with('@') ||
        absl::StrContains(operation.handle, ',') || OneLine(operation.handle) != operation.handle) {
      return Invalid(
          "`object.handle` may not hold a slash, a comma or a control character, or start "
          "with \"@\". Leave it out, and name the record with `as`.");
    }
  }
  object.erase("handle");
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
  return RefuseKeys(operation.fields, "changes",
                    {"handle", "_class", "change", "backlinks", "extended", "profile"});
}

absl::StatusOr<Operation> ReadOperation(const Json& json) {
  const auto form =
      std::ranges::find(OperationForms(), json::Text(json::At(json, "op")), &OperationForm::name);
  if (form == OperationForms().end()) return Invalid("`op` is unknown.");
  for (const std::string_view key : form->required) {
    if (!json.contains(key)) return Invalid("\"", form->name, "\" needs `", key, "`.");
  }
  for (const auto& [key, value] : json::Members(json)) {
    // Some models fill every property of a schema, with {} where they mean nothing.
    if (key == "op" || absl::c_contains(form->required, key) ||
        absl::c_contains(form->optional, key) || value == Json::object()) {
      continue;
    }
    return Invalid("\"", form->name, "\" takes no `", key,
                   "`. It takes: ", absl::StrJoin(form->required, ", "),
                   form->optional.empty() ? "" : ", ", absl::StrJoin(form->optional, ", "), ".");
  }
  Operation operation{.kind = static_cast<Operation::Kind>(form - OperationForms().begin()),
                      .type = model::RecordTypeNamed(json::Text(json::At(json, "type")))
                                  .value_or(model::RecordType::kPerson),
                      .handle = Trimmed(json::At(json, "handle")),
                      .duplicate = Trimmed(json::At(json, "duplicate")),
                      .change_id = Trimmed(json::At(json, "change_id"))};
  if (json.contains("handle")) RETURN_IF_ERROR(CheckHandle("handle", operation.handle));
  if (operation.kind == Operation::Kind::kCreate) RETURN_IF_ERROR(ReadCreate(json, operation));
  if (operation.kind == Operation::Kind::kUpdate) RETURN_IF_ERROR(ReadUpdate(json, operation));
  if (operation.kind == Operation::Kind::kMerge) {
    if (operation.type == model::RecordType::kTag) return Invalid("Gramps cannot merge tags.");
    RETURN_IF_ERROR(CheckHandle("duplicate", operation.duplicate));
  }
  return operation;
}

absl::Status CheckAgainstEarlier(const Operation& operation, std::span<const Operation> earlier) {
  for (size_t i = 0; i < earlier.size(); ++i) {
    const Operation& other = earlier[i];
    if (!operation.name.empty() && operation.name == other.name) {
      return Invalid("`as` repeats the name ", Quote(operation.name), " of operations[", i, "].");
    }
    if (!operation.handle.empty() && operation.handle == other.handle &&
        operation.type == other.type && operation.kind != Operation::Kind::kMerge &&
        other.kind != Operation::Kind::kMerge &&
        (operation.kind == Operation::Kind::kCreate) == (other.kind == Operation::Kind::kCreate)) {
      return Invalid("it is about the same record as operations[", i, "]. Join the two.");
    }
  }
  return absl::OkStatus();
}

}  // namespace

std::string_view KindName(Operation::Kind kind) {
  return OperationForms()[static_cast<size_t>(kind)].name;
}

Json ChangeSetProperties() {
  const auto of = [](const char* type, const char* description) {
    return Json{{"type", type}, {"description", description}};
  };
  Json kinds = Json::array();
  for (const OperationForm& form : OperationForms()) kinds.push_back(form.name);
  const Json operation = {
      {"op", {{"type", "string"}, {"enum", kinds}}},
      {"type", {{"type", "string"}, {"enum", model::RecordTypePlurals()}}},
      {"handle", of("string", "update, delete, merge: the record's Gramps id or handle.")},
      {"object", of("object", "create: the new record.")},
      {"as", of("string", "create: a name by which other operations refer to it, as \"@name\".")},
      {"changes", of("object", "update: only the fields that change.")},
      {"add", of("object", "update: items to append, by list: {\"tag_list\": [\"ToDo\"]}.")},
      {"remove",
       of("object", "update: items to take out, by list: {\"child_ref_list\": [\"I0007\"]}.")},
      {"duplicate", of("string", "merge: the record that is merged into `handle` and deleted.")},
      {"change_id", of("string", "undo: from the result of the set to reverse.")}};
  return {
      {"operations",
       {{"type", "array"},
        {"minItems", 1},
        {"maxItems", kMaxOperations},
        {"items",
         {{"type", "object"},
          {"properties", operation},
          {"required", {"op"}},
          {"additionalProperties", false}}}}},
      {"cite",
       {{"type", "object"},
        {"description", "Gives each event and child link that the set creates its own citation."},
        {"properties",
         {{"source", of("string", "A source's Gramps id, handle or \"@name\".")},
          {"page", of("string", "Where in the source.")},
          {"confidence",
           {{"type", "integer"},
            {"minimum", 0},
            {"maximum", 4},
            {"description", "0 very low, 2 normal, 4 very high."}}}}},
        {"required", {"source"}},
        {"additionalProperties", false}}},
      {"dry_run", of("boolean", "Only return the summary and warnings; ask and write nothing.")}};
}

absl::StatusOr<ChangeSet> ParseChangeSet(const Json& arguments) {
  ChangeSet set{.cite = json::At(arguments, "cite"),
                .dry_run = json::At(arguments, "dry_run") == true};
  if (set.cite.is_object()) {
    set.cite["source_handle"] = json::At(set.cite, "source");
    set.cite.erase("source");
  }
  const Json::array_t& operations = json::Items(json::At(arguments, "operations"));
  for (const Json& json : operations) {
    absl::StatusOr<Operation> operation = ReadOperation(json);
    absl::Status status =
        operation.ok() ? CheckAgainstEarlier(*operation, set.operations) : operation.status();
    if (status.ok() && operation->kind == Operation::Kind::kUndo && operations.size() > 1) {
      status = Invalid("an undo must be alone in its set.");
    }
    RETURN_IF_ERROR(Prefixed(status, "operations[", set.operations.size(), "]: "));
    set.operations.push_back(*std::move(operation));
  }
  return set;
}

}  // namespace gramps_mcp::write_service
