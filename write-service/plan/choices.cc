#include "write-service/plan/choices.h"

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "common/model/references.h"
#include "write-service/plan/links.h"
#include "write-service/plan/mentions.h"
#include "write-service/plan/names.h"

namespace gramps_mcp::write_service {
namespace {

// What these lists hold belongs to the record that lists it.
constexpr std::string_view kOwningLists[] = {"event_ref_list", "note_list", "citation_list",
                                             "media_list"};

// These only record a relation, so either side can go without the other.
constexpr std::string_view kLooseLists[] = {"family_list", "child_ref_list", "tag_list"};

struct EditableField {
  model::RecordType type;
  const char* pointer;
  const char* label;
  bool shorthand = false;  // The text may stand in place of the object that holds it.
};

constexpr EditableField kEditableFields[] = {
    {model::RecordType::kPerson, "/primary_name/first_name", "Given name"},
    {model::RecordType::kPerson, "/primary_name/surname_list/0/surname", "Surname", true},
    {model::RecordType::kEvent, "/description", "Description"},
    {model::RecordType::kPlace, "/name/value", "Name", true},
    {model::RecordType::kNote, "/text/string", "Text", true},
    {model::RecordType::kSource, "/title", "Title"},
    {model::RecordType::kCitation, "/page", "Page"},
    {model::RecordType::kRepository, "/name", "Name"},
    {model::RecordType::kTag, "/name", "Name"}};

Json ValueAt(const Json& object, const Json::json_pointer& pointer) {
  return object.contains(pointer) ? object[pointer] : Json();
}

void AddEditables(const Operation& operation, const Planned& planned, v1::Preview& preview) {
  for (const auto& [type, path, label, shorthand] : kEditableFields) {
    if (type != operation.type) continue;
    Json::json_pointer pointer(path);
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

using Needs = std::vector<std::set<int>>;

void AddNeedsOfMentions(const ChangeSet& set, const Creators& creators, Needs& needs) {
  std::map<int, std::set<int>> users_of_place;
  for (int index = 0; index < std::ssize(needs); ++index) {
    for (const Mention& mention : MentionsIn(set.operations[index])) {
      const std::optional<int> creator = creators.Find(mention.target, mention.text);
      if (!creator || absl::c_contains(kLooseLists, mention.field)) continue;
      if (mention.field == "place") {
        users_of_place[*creator].insert(index);
      } else if (absl::c_contains(kOwningLists, mention.field)) {
        needs[*creator].insert(index);
      } else {
        needs[index].insert(*creator);
      }
    }
  }
  // A place that only one change uses was made for it.
  for (auto& [place, users] : users_of_place) {
    if (users.size() == 1) needs[place].merge(users);
  }
}

// A person's own list can only follow what happens to a family that the tree already has.
bool FollowsFamily(const Planned& person, const Planned& family) {
  return family.target.type == model::RecordType::kFamily && !family.own.before.is_null() &&
         std::ranges::any_of(kRoles, [&](Role role) {
           return json::Holds(json::At(person.own.before, FamiliesField(role)),
                              family.target.handle) !=
                  json::Holds(json::At(person.own.after, FamiliesField(role)),
                              family.target.handle);
         });
}

bool MakesCitations(const Planned& planned) {
  return std::ranges::any_of(planned.effects, [&](const auto& effect) {
    return effect.first.type == model::RecordType::kCitation && effect.second.before.is_null() &&
           effect.first != planned.target;
  });
}

}  // namespace

void AddChoices(const ChangeSet& set, const std::vector<Planned>& planned, v1::Plan& plan) {
  const Creators creators(set);
  Needs needs(planned.size());
  AddNeedsOfMentions(set, creators, needs);
  const std::optional<int> cited =
      creators.Find(model::RecordType::kSource, json::Text(json::At(set.cite, "source_handle")));
  for (int index = 0; index < std::ssize(planned); ++index) {
    if (cited && MakesCitations(planned[index])) needs[index].insert(*cited);
    for (int other = 0; other < std::ssize(planned); ++other) {
      if (FollowsFamily(planned[index], planned[other])) needs[index].insert(other);
    }
    needs[index].erase(index);
    v1::Preview& preview = *plan.mutable_previews(index);
    preview.mutable_needs()->Assign(needs[index].begin(), needs[index].end());
    AddEditables(set.operations[index], planned[index], preview);
  }
}

}  // namespace gramps_mcp::write_service
