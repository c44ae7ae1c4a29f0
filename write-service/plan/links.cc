#include "write-service/plan/links.h"

#include "absl/algorithm/container.h"
#include "common/base/text.h"
#include "common/model/references.h"
#include "write-service/plan/wording.h"

namespace gramps_mcp::write_service {
namespace {

constexpr int kBirth = 12;
constexpr int kDeath = 13;
constexpr int kPrimaryRole = 1;

bool IsVitalEvent(const Json& event) {
  return json::At(event, "type", "value") == kBirth || json::At(event, "type", "value") == kDeath;
}

}  // namespace

std::vector<std::string> MembersOf(const Json& family, Role role) {
  return role == Role::kParent ? model::ParentsIn(family)
                               : model::HandlesIn(json::At(family, "child_ref_list"));
}

bool FamilyNames(Draft& draft, const std::string& family, const std::string& person, Role role) {
  return absl::c_contains(MembersOf(draft.Current({model::RecordType::kFamily, family}), role),
                          person);
}

std::string VitalEvent(const Json& person, std::string_view vital) {
  const std::vector<std::string> events = model::HandlesIn(json::At(person, "event_ref_list"));
  const int64_t index = json::Integer(json::At(person, absl::StrCat(vital, "_ref_index")), -1);
  return index >= 0 && index < std::ssize(events) ? events[index] : "";
}

bool ChangesVitalType(const Change& event) {
  return event.before.is_object() && event.after.is_object() &&
         json::At(event.before, "type") != json::At(event.after, "type") &&
         (IsVitalEvent(event.before) || IsVitalEvent(event.after));
}

absl::Status SetVitalIndexes(Draft& draft, Json& person) {
  std::set<model::RecordKey> events;
  for (const std::string& handle : model::HandlesIn(json::At(person, "event_ref_list"))) {
    events.insert({model::RecordType::kEvent, handle});
  }
  draft.Prefetch(events);
  person["birth_ref_index"] = person["death_ref_index"] = -1;
  const Json::array_t& references = json::Items(json::At(person, "event_ref_list"));
  for (auto i = std::ssize(references) - 1; i >= 0; --i) {
    const std::string& handle = json::Text(json::At(references[i], "ref"));
    const Json& event = draft.Current({model::RecordType::kEvent, handle});
    if (event.is_null()) {
      return Invalid(
          Wording(draft).TitleWithId(model::RecordType::kPerson, person),
          " refers to an event that is not in the tree, so Gramps cannot store this person. "
          "Update them with \"remove\": {\"event_ref_list\": [",
          Quote(handle), "]}.");
    }
    if (IsVitalEvent(event) && json::At(references[i], "role", "value") == kPrimaryRole) {
      person[json::At(event, "type", "value") == kBirth ? "birth_ref_index" : "death_ref_index"] =
          i;
    }
  }
  return absl::OkStatus();
}

}  // namespace gramps_mcp::write_service
