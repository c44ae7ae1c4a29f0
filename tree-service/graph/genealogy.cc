#include "tree-service/graph/genealogy.h"

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"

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

bool Event::IsDenied() const {
  const std::string_view said = record->as<model::Event>().description();
  return (absl::EqualsIgnoreCase(said, "n") || absl::EqualsIgnoreCase(said, "no")) &&
         !when.known() && !place;
}

const Place::Name* Place::NameAt(const DateRange& when) const {
  if (names.size() < 2 || !when.known()) return names.empty() ? nullptr : &names.front();
  auto name = absl::c_find_if(
      names, [&](const Name& own) { return own.period.known() && own.period.Covers(when); });
  if (name == names.end())
    name = absl::c_find_if(names, [](const Name& own) { return !own.period.known(); });
  return name == names.end() ? &names.front() : &*name;
}

absl::InlinedVector<PlaceId, 2> Place::EnclosingAt(const DateRange& when) const {
  absl::InlinedVector<PlaceId, 2> outer;
  for (const bool by_date : {true, false}) {
    for (const Enclosure& link : enclosing) {
      if (!by_date || link.period.Covers(when)) outer.push_back(link.place);
    }
    if (!outer.empty()) break;
  }
  return outer;
}

Side Genealogy::RoleOf(const Family& family, Side side) const {
  const Sex sex = people_[*family.parents[side]].sex;
  return sex == Sex::kUnknown ? side : (sex == Sex::kMale ? kFather : kMother);
}

Genealogy::Bond Genealogy::BondOf(FamilyId id) const {
  const Family& family = families_[id];
  std::vector<DateRange> weddings, partings;
  bool married = false;
  const auto read = [&](const Family& shared) {
    married |= shared.record->as<model::Family>().type() == "Married";
    for (const EventId event : shared.events) {
      const std::string_view type = events_[event].type;
      if (type == "Marriage") weddings.push_back(events_[event].when);
      if (type == "Divorce" || type == "Annulment") partings.push_back(events_[event].when);
    }
  };
  read(family);
  if (const auto& [father, mother] = family.parents; father && mother) {
    for (const FamilyId other : people_[*father].families) {
      if (other != id && families_[other].PartnerOf(*father) == mother) read(families_[other]);
    }
  }
  const auto is_undone = [&](const DateRange& parting) {
    return absl::c_any_of(weddings, [&](const DateRange& wedding) {
      return parting.known() && wedding.known() && wedding.first > parting.first &&
             wedding.last > parting.last;
    });
  };
  // Without dates the order is unknown. Two weddings may be a civil and a church one.
  const bool parted = !absl::c_all_of(partings, is_undone);
  if (married || !weddings.empty()) return parted ? Bond::kDivorced : Bond::kMarried;
  return parted ? Bond::kFormerPartners : Bond::kPartners;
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
         (kPerId + sizeof(Place) + 250) * places_.slots() +
         (kPerId + sizeof(Family)) * families_.slots() +
         (kPerId + sizeof(Person) + sizeof(ChildLink) +
          kWordsPerPerson * (sizeof(NameWord) + sizeof(PersonId))) *
             people_.slots();
}

}  // namespace gramps_mcp::tree_service
