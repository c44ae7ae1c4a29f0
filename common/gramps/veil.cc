#include "common/gramps/veil.h"

#include "common/gramps/references.h"
#include "common/gramps/shape.h"

namespace gramps_mcp {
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

bool IsVeiledItem(const Field& field, const Json& item, const Veil& veil) {
  if (field.kind == Field::Kind::kReference) {
    return !Text(item).empty() && veil.sight_of({field.target, Text(item)}) == Sight::kHidden;
  }
  if (veil.hides_private_parts && At(item, "private") == true) return true;
  const Field* ref = field.shape->Find("ref");
  if (ref == nullptr) return false;
  const Sight sight = veil.sight_of({ref->target, Text(At(item, "ref"))});
  return sight == Sight::kHidden || (sight == Sight::kStub && field.name != "child_ref_list");
}

void VeilFields(const Shape& shape, Json& object, const Veil& veil) {
  for (const Field& field : shape.fields) {
    const bool nested = field.kind == Field::Kind::kObject;
    if ((!nested && field.kind != Field::Kind::kReference) || !object.contains(field.name))
      continue;
    Json& value = object[field.name];
    if (value.is_array()) {
      std::erase_if(value.get_ref<Json::array_t&>(),
                    [&](const Json& item) { return IsVeiledItem(field, item, veil); });
      if (!nested) continue;
      for (Json& item : value) VeilFields(*field.shape, item, veil);
    } else if (IsVeiledItem(field, value, veil)) {
      // The only object of this kind is a primary name, for which Gramps shows the same.
      value = nested ? Json{{"surname_list", Json::array({{{"surname", "Private"}}})}} : Json("");
    } else if (nested) {
      VeilFields(*field.shape, value, veil);
    }
  }
}

// How a child came to its parents, as by adoption, is the business of both.
void VeilChildLinks(Json& family, const Veil& veil) {
  const auto is_living = [&](const Json& handle) {
    return !Text(handle).empty() &&
           veil.sight_of({RecordType::kPerson, Text(handle)}) == Sight::kStub;
  };
  if (!At(family, "child_ref_list").is_array()) return;
  for (Json& child : family["child_ref_list"]) {
    if (!child.is_object()) continue;
    if (is_living(At(child, "ref"))) child = Only(child, {"ref", "private"});
    if (std::ranges::any_of(ParentsIn(family), is_living))
      child = Only(child, {"ref", "private", "frel", "mrel"});
    if (is_living(At(family, "father_handle"))) child.erase("frel");
    if (is_living(At(family, "mother_handle"))) child.erase("mrel");
  }
}

void MendVitalIndexes(const std::vector<std::string>& all_events, Json& person) {
  const std::vector<std::string> left = HandlesIn(At(person, "event_ref_list"));
  for (const char* name : {"birth_ref_index", "death_ref_index"}) {
    const int64_t index = Integer(At(person, name), -1);
    if (index < 0 || index >= std::ssize(all_events) || left == all_events) continue;
    const auto event = std::ranges::find(left, all_events[index]);
    person[name] = event == left.end() ? -1 : event - left.begin();
  }
}

}  // namespace

Json Veiled(RecordType type, Json record, const Veil& veil) {
  if (!record.is_object()) return nullptr;
  const Sight sight = veil.sight_of({type, Text(At(record, "handle"))});
  if (sight == Sight::kHidden) return nullptr;
  if (sight == Sight::kStub) record = StubOf(type, record);
  const std::vector<std::string> events = HandlesIn(At(record, "event_ref_list"));
  if (type == RecordType::kFamily) VeilChildLinks(record, veil);
  VeilFields(ShapeOf(type), record, veil);
  if (type == RecordType::kPerson) MendVitalIndexes(events, record);
  return record;
}

}  // namespace gramps_mcp
