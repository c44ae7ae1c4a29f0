#include "write-service/plan/editables.h"

#include "absl/strings/match.h"

namespace gramps_mcp::write_service {
namespace {

struct EditableField {
  model::RecordType type;
  std::vector<const char*> path;
  const char* label;
  bool shorthand = false;  // The text may stand in place of the object that holds it.
};

const std::vector<EditableField>& EditableFields() {
  using enum model::RecordType;
  static const std::vector<EditableField> kFields = {
      {kPerson, {field::kPrimaryName, field::kFirstName}, "Given name"},
      {kPerson, {field::kPrimaryName, field::kSurnameList, "0", field::kSurname}, "Surname", true},
      {kEvent, {field::kDescription}, "Description"},
      {kPlace, {field::kName, field::kValue}, "Name", true},
      {kNote, {field::kText, field::kString}, "Text", true},
      {kSource, {field::kTitle}, "Title"},
      {kCitation, {field::kPage}, "Page"},
      {kRepository, {field::kName}, "Name"},
      {kTag, {field::kName}, "Name"}};
  return kFields;
}

Json ValueAt(const Json& object, const Json::json_pointer& pointer) {
  return object.contains(pointer) ? object[pointer] : Json();
}

void AddEditablesOf(const Operation& operation, const PlannedOperation& planned,
                    v1::Preview& preview) {
  for (const auto& [type, path, label, shorthand] : EditableFields()) {
    if (type != operation.type) continue;
    Json::json_pointer pointer;
    for (const char* step : path) pointer /= step;
    const Json before = ValueAt(planned.own.before, pointer);
    if (shorthand && !operation.fields.contains(pointer)) pointer = pointer.parent_pointer();
    const Json value = ValueAt(operation.fields, pointer);
    if (!value.is_string() || value == before) continue;
    v1::Editable& editable = *preview.add_editables();
    editable.set_pointer(pointer.to_string());
    editable.set_label(label);
    editable.set_value(json::Text(value));
    editable.set_multiline(type == model::RecordType::kNote ||
                           absl::StrContains(json::Text(value), '\n'));
  }
}

}  // namespace

void AddEditables(const ChangeSet& set, const std::vector<PlannedOperation>& planned,
                  v1::Plan& plan) {
  for (int index = 0; index < std::ssize(planned); ++index)
    AddEditablesOf(set.operations[index], planned[index], *plan.mutable_previews(index));
}

}  // namespace gramps_mcp::write_service
