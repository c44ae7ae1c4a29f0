#include "tree-service/toolsets/research/people/alive.h"

#include "absl/algorithm/container.h"

namespace gramps_mcp::tree_service::research {
namespace {

constexpr int kLongLife = Years(100);

bool NeedsLife(const Event& event) {
  constexpr std::string_view kPosthumous[] = {"Burial", "Cremation", "Probate", "Cause Of Death",
                                              "Will",   "Obituary",  "Funeral"};
  return event.when.known() && !absl::c_contains(kPosthumous, event.type);
}

}  // namespace

Alive AliveIn(const Genealogy& tree, PersonId id, int year) {
  const Person& person = tree[id];
  int born_by = std::min(person.born.latest, person.died.latest);
  int lived_until = kDawnOfTime;
  int first_sign = person.died.known() ? person.died.first : kEndOfTime;
  int last_sign = person.died.known() ? person.died.last : kDawnOfTime;
  const auto saw = [&](const DateRange& when, int age) {
    born_by = std::min(born_by, when.latest - age);
    lived_until = std::max(lived_until, when.earliest);
    first_sign = std::min(first_sign, when.first - age);
    last_sign = std::max(last_sign, when.last);
  };
  for (const EventId event : tree.LifeEvents(id)) {
    if (NeedsLife(tree[event])) saw(tree[event].when, 0);
  }
  for (const EventId event : person.attended) {
    if (tree[event].when.known()) saw(tree[event].when, 0);
  }
  for (const FamilyId family : person.families) {
    for (const ChildLink& link : tree[family].children) {
      DateRange born = tree[link.child].born;
      born.earliest -= Years(1);  // A father may die before the birth.
      if (born.known() && link.descent == std::array{Descent::kBirth, Descent::kBirth})
        saw(born, Years(12));
    }
  }
  const int start = FirstDayOf(year), end = FirstDayOf(year + 1) - 1;
  if (last_sign == kDawnOfTime || person.born.earliest > end || person.died.latest < start)
    return Alive::kNo;
  if (born_by <= end && lived_until >= start) return Alive::kCertain;
  const bool too_early =
      person.born.known() ? person.born.first > end + Years(10) : last_sign - kLongLife > end;
  return too_early || first_sign + kLongLife < start ? Alive::kNo : Alive::kPossible;
}

}  // namespace gramps_mcp::tree_service::research
