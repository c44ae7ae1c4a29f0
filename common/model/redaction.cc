#include "common/model/redaction.h"

#include "common/model/references.h"
#include "common/model/shape.h"

namespace gramps_mcp::model {
namespace {

Json Only(const Json& object, std::initializer_list<const char*> names) {
  Json kept = Json::object();
  for (const char* name : names) {
    if (object.contains(name)) kept[name] = object[name];
  }
  return kept;
}

Json StubOf(RecordType type, const Json& record) {
  Json stub = Only(record, {"handle", "gramps_id", "private", "family_list", "parent_family_list",
                            "father_handle", "mother_handle", "child_ref_list"});
  if (type == RecordType::kPerson) {
    stub["primary_name"] = {{"first_name", kLivingName}};
    stub["gender"] = 2;
  }
  return stub;
}

bool IsRedactedItem(const Field& field, const Json& item, const Redaction& redaction) {
  if (field.kind == Field::Kind::kReference) {
    return !json::Text(item).empty() &&
           redaction.visibility_of({field.target, json::Text(item)}) == Visibility::kHidden;
  }
  if (redaction.hides_private_parts && json::At(item, "private") == true) return true;
  const Field* ref = field.shape->Find("ref");
  if (ref == nullptr) return false;
  const Visibility visibility =
      redaction.visibility_of({ref->target, json::Text(json::At(item, "ref"))});
  return visibility == Visibility::kHidden ||
         (visibility == Visibility::kStub && field.name != "child_ref_list");
}

void RedactFields(const Shape& shape, Json& object, const Redaction& redaction) {
  for (const Field& field : shape.fields) {
    const bool nested = field.kind == Field::Kind::kObject;
    if ((!nested && field.kind != Field::Kind::kReference) || !object.contains(field.name))
      continue;
    Json& value = object[field.name];
    if (value.is_array()) {
      std::erase_if(value.get_ref<Json::array_t&>(),
                    [&](const Json& item) { return IsRedactedItem(field, item, redaction); });
      if (!nested) continue;
      for (Json& item : value) RedactFields(*field.shape, item, redaction);
    } else if (IsRedactedItem(field, value, redaction)) {
      // The only object of this kind is a primary name, for which Gramps shows the same.
      value = nested ? Json{{"surname_list", Json::array({{{"surname", "Private"}}})}} : Json("");
    } else if (nested) {
      RedactFields(*field.shape, value, redaction);
    }
  }
}

// How a child came to its parents, as by adoption, is the business of both.
void RedactChildLinks(Json& family, const Redaction& redaction) {
  const auto is_living = [&](const Json& handle) {
    return !json::Text(handle).empty() &&
           redaction.visibility_of({RecordType::kPerson, json::Text(handle)}) == Visibility::kStub;
  };
  if (!json::At(family, "child_ref_list").is_array()) return;
  for (Json& child : family["child_ref_list"]) {
    if (!child.is_object()) continue;
    if (is_living(json::At(child, "ref"))) child = Only(child, {"ref", "private"});
    if (std::ranges::any_of(ParentsIn(family), is_living))
      child = Only(child, {"ref", "private", "frel", "mrel"});
    if (is_living(json::At(family, "father_handle"))) child.erase("frel");
    if (is_living(json::At(family, "mother_handle"))) child.erase("mrel");
  }
}

void MendVitalIndexes(const std::vector<std::string>& all_events, Json& person) {
  const std::vector<std::string> left = HandlesIn(json::At(person, "event_ref_list"));
  for (const char* name : {"birth_ref_index", "death_ref_index"}) {
    const int64_t index = json::Integer(json::At(person, name), -1);
    if (index < 0 || index >= std::ssize(all_events) || left == all_events) continue;
    const auto event = std::ranges::find(left, all_events[index]);
    person[name] = event == left.end() ? -1 : event - left.begin();
  }
}

}  // namespace

Json Redact(RecordType type, Json record, const Redaction& redaction) {
  if (!record.is_object()) return nullptr;
  const Visibility visibility =
      redaction.visibility_of({type, json::Text(json::At(record, "handle"))});
  if (visibility == Visibility::kHidden) return nullptr;
  if (visibility == Visibility::kStub) record = StubOf(type, record);
  const std::vector<std::string> events = HandlesIn(json::At(record, "event_ref_list"));
  if (type == RecordType::kFamily) RedactChildLinks(record, redaction);
  RedactFields(ShapeOf(type), record, redaction);
  if (type == RecordType::kPerson) MendVitalIndexes(events, record);
  return record;
}

}  // namespace gramps_mcp::model
