#include "write-service/plan/links.h"

#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "common/model/references.h"
#include "write-service/plan/wording.h"

namespace gramps_mcp::write_service {
namespace {

constexpr int kPrimaryRole = 1;

// Null unless the event is a birth or a death.
const Vital* VitalOf(const Json& event) {
  for (const Vital& vital : kVitals) {
    if (TypeNumber(model::As<model::Event>(event).type()) == vital.event_type) return &vital;
  }
  return nullptr;
}

template <typename Links>
std::vector<std::string> LinkedHandles(const Links& links) {
  std::vector<std::string> handles;
  handles.reserve(links.size());
  for (const auto link : links) handles.emplace_back(link.ref());
  return handles;
}

}  // namespace

std::string MembersFieldInWords(Role role) {
  return role == Role::kParent ? absl::StrJoin(kParentFields, " or ") : field::kChildRefList;
}

std::vector<std::string> EventsOf(const Json& record) {
  return LinkedHandles(model::As<model::Person>(record).events());
}

std::vector<std::string> MembersOf(const Json& family, Role role) {
  return role == Role::kParent ? model::ParentsIn(family)
                               : LinkedHandles(model::As<model::Family>(family).children());
}

bool FamilyHasMember(Draft& draft, const std::string& family, const std::string& person,
                     Role role) {
  return absl::c_contains(MembersOf(draft.Current({model::RecordType::kFamily, family}), role),
                          person);
}

std::string VitalEvent(const Json& person, const Vital& vital) {
  const std::vector<std::string> events = EventsOf(person);
  const int64_t index = json::Integer(json::At(person, vital.index_field), -1);
  return index >= 0 && index < std::ssize(events) ? events[index] : "";
}

bool ChangesVitalType(const Change& event) {
  return event.before.is_object() && event.after.is_object() &&
         model::As<model::Event>(event.before).type() !=
             model::As<model::Event>(event.after).type() &&
         (VitalOf(event.before) != nullptr || VitalOf(event.after) != nullptr);
}

absl::Status SetVitalIndexes(Draft& draft, Json& person) {
  std::set<model::RecordKey> events;
  for (const std::string& handle : EventsOf(person)) {
    events.insert({model::RecordType::kEvent, handle});
  }
  draft.Prefetch(events);
  for (const Vital& vital : kVitals) person[vital.index_field] = -1;
  const Json::array_t& links = json::Items(json::At(person, field::kEventRefList));
  for (auto i = std::ssize(links) - 1; i >= 0; --i) {
    const auto link = model::As<model::EventRef>(links[i]);
    const std::string handle(link.ref());
    const Json& event = draft.Current({model::RecordType::kEvent, handle});
    if (event.is_null()) {
      return Invalid(
          Wording(draft).TitleWithId(model::RecordType::kPerson, person),
          " refers to an event that is not in the tree, so Gramps cannot store this person. "
          "Update them with \"remove\": {\"event_ref_list\": [",
          Quote(handle), "]}.");
    }
    const Vital* vital = VitalOf(event);
    if (vital != nullptr && TypeNumber(link.role()) == kPrimaryRole) person[vital->index_field] = i;
  }
  return absl::OkStatus();
}

}  // namespace gramps_mcp::write_service
