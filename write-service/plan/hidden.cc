#include "write-service/plan/hidden.h"

#include "absl/algorithm/container.h"
#include "common/gramps/references.h"
#include "common/gramps/shape.h"
#include "write-service/plan/mentions.h"

namespace gramps_mcp {
namespace {

absl::Status HiddenFromCaller(std::string_view what) {
  return Invalid(
      what,
      " is hidden from you, since it concerns a living person. Make this change in Gramps Web.");
}

// What tells an item of a list from the others, if anything does.
const Json& LinkIn(const Json& item) { return item.is_object() ? At(item, "ref") : item; }

void RestoreObject(const Shape& shape, const Json& whole, const Json& seen, Json& edited);

// `seen` is `whole` with some items left out, and others veiled.
void RestoreList(const Field& field, const Json::array_t& whole, const Json::array_t& seen,
                 Json::array_t& edited) {
  auto shown = seen.begin();
  for (size_t at = 0; at < whole.size(); ++at) {
    const auto put_back = [&] {
      edited.insert(edited.begin() + static_cast<int>(std::min(at, edited.size())), whole[at]);
    };
    if (shown == seen.end() || LinkIn(*shown) != LinkIn(whole[at])) {
      put_back();
      continue;
    }
    const Json& veiled = *shown++;
    if (veiled == whole[at]) continue;
    auto twin = absl::c_find_if(edited, std::bind_front(SameContent, veiled));
    if (twin == edited.end() && !LinkIn(veiled).is_null())
      twin = std::ranges::find(edited, LinkIn(veiled), LinkIn);
    const bool living_child = field.name == "child_ref_list" && !veiled.contains("note_list");
    if (twin != edited.end()) {
      RestoreObject(*field.shape, whole[at], veiled, *twin);
    } else if (living_child) {
      put_back();
    }
  }
}

void RestoreObject(const Shape& shape, const Json& whole, const Json& seen, Json& edited) {
  for (const auto& [name, value] : Members(whole)) {
    const Field* field = shape.Find(name);
    if (seen.contains(name) && seen[name] == value) continue;
    if (field == nullptr || !seen.contains(name) || !value.is_structured()) {
      edited[name] = value;
    } else if (!field->list) {
      RestoreObject(*field->shape, value, seen[name], edited[name]);
    } else if (edited[name].is_array()) {
      RestoreList(*field, Items(value), Items(seen[name]), edited[name].get_ref<Json::array_t&>());
    }
  }
}

}  // namespace

absl::Status CheckOperationIsSeen(Draft& draft, Names& names, const Operation& operation,
                                  const RecordKey& target) {
  if (!draft.is_veiled()) return absl::OkStatus();
  for (const Mention& mention : MentionsIn({.type = operation.type, .remove = operation.remove})) {
    const absl::StatusOr<RecordKey> removed = names.Resolve(mention.target, mention.text);
    if (removed.ok() && removed->type == RecordType::kPerson &&
        draft.SightOf(*removed) != Sight::kShown)
      return HiddenFromCaller("a link that this removes");
  }
  if (draft.SightOf(target) == Sight::kShown) return absl::OkStatus();
  // The dead can still be linked into and out of a family that has a living parent.
  bool only_members =
      target.type == RecordType::kFamily && operation.kind == Operation::Kind::kUpdate;
  for (const Json* part : {&operation.fields, &operation.add, &operation.remove}) {
    for (const std::string& name : MemberNames(*part))
      only_members &=
          name == "child_ref_list" || name == "father_handle" || name == "mother_handle";
  }
  return only_members ? absl::OkStatus()
                      : HiddenFromCaller(absl::StrCat("this ", NamesOf(target.type).noun));
}

absl::Status CheckNothingHiddenChanges(Draft& draft, const Changes& changes) {
  if (!draft.is_veiled()) return absl::OkStatus();
  for (const auto& [key, change] : Effective(changes)) {
    const Sight sight = draft.SightOf(key);
    const bool family_stays =
        sight == Sight::kStub && key.type == RecordType::kFamily && !change.after.is_null();
    if (sight != Sight::kShown && !family_stays)
      return HiddenFromCaller("A record that this set would change");
  }
  return absl::OkStatus();
}

absl::StatusOr<Json> WithHiddenParts(Draft& draft, RecordType type, const Json& whole,
                                     Json edited) {
  if (!draft.is_veiled()) return edited;
  const Json seen = draft.Seen(type, whole);
  RestoreObject(ShapeOf(type), whole, seen, edited);
  const std::set<RecordKey> shown = ReferencesOf(type, seen), kept = ReferencesOf(type, edited);
  for (const RecordKey& link : ReferencesOf(type, whole)) {
    if (!shown.contains(link) && !kept.contains(link))
      return HiddenFromCaller("something that this would drop");
  }
  return edited;
}

}  // namespace gramps_mcp
