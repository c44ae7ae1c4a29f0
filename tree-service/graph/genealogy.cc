#include "tree-service/graph/genealogy.h"

#include "absl/algorithm/container.h"

namespace gramps_mcp::tree_service {

bool IsPrincipal(model::EventRef<model::Packed> link) {
  const std::string_view role = link.role();
  return role == "Primary" || role == "Family" || role == "Bride" || role == "Groom";
}

bool Event::IsEmpty() const {
  const auto event = record->as<model::Event>();
  const bool has_month = event.date().dateval().Item(1).integer() != 0;
  return !when.known() && !has_month && event.date().text().empty() && event.place().empty() &&
         event.description().empty() && event.citations().empty() && event.notes().empty() &&
         event.media().empty() && event.attributes().empty();
}

Genealogy::Parent Genealogy::ParentOf(PersonId person, Side side) const {
  Parent best;
  for (const ChildLink& link : people_[person].parent_families) {
    const std::optional<PersonId> parent = families_[link.family].parents[side];
    if (parent && (!best.person || link.descent[side] < best.descent))
      best = {parent, link.descent[side]};
  }
  return best;
}

absl::InlinedVector<EventId, 8> Genealogy::LifeEvents(PersonId person) const {
  const Person& whose = people_[person];
  absl::InlinedVector<EventId, 8> all(whose.events.begin(), whose.events.end());
  for (const FamilyId family : whose.families) {
    for (const EventId event : families_[family].events) {
      if (!absl::c_contains(whose.events, event)) all.push_back(event);
    }
  }
  return all;
}

size_t Genealogy::Bytes() const {
  constexpr size_t kPerId = 40, kWordsPerPerson = 4;
  return (sizeof(Word) + 100) * names_.slots() + (kPerId + sizeof(Event)) * events_.slots() +
         (kPerId + sizeof(Place) + 80) * places_.slots() +
         (kPerId + sizeof(Family)) * families_.slots() +
         (kPerId + sizeof(Person) + sizeof(ChildLink) +
          kWordsPerPerson * (sizeof(NameWord) + sizeof(PersonId))) *
             people_.slots();
}

}  // namespace gramps_mcp::tree_service
