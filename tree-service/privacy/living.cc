#include "tree-service/privacy/living.h"

#include <queue>

namespace gramps_mcp::tree_service {
namespace {

// How much later than a relative somebody can have been born. Each errs towards "alive".
constexpr std::array kAfterParent = {Years(80), Years(55)};  // The father, the mother.
constexpr int kAfterChild = -Years(12);
constexpr int kAfterPartner = Years(60);
constexpr int kAfterSibling = Years(60);

// Keeps the work linear in a tree whose dates contradict each other.
constexpr int kMaxRevisions = 8;

bool RecordsDeath(const Genealogy::Event& event, int today) {
  const bool of_death = event.type == "Death" || event.IsBurial() || event.type == "Probate" ||
                        event.type == "Cause Of Death" || event.type == "Stillbirth";
  if (!of_death || event.IsEmpty()) return false;
  // "After 1990" is how people note when somebody was last known to be alive.
  return !event.when.known() || event.when.latest != kEndOfTime ? event.when.first <= today
                                                                : event.place != kNone;
}

// The latest day on which each person can have been born.
class LatestBirths {
 public:
  explicit LatestBirths(const Genealogy& tree)
      : tree_(tree), days_(tree.people().size(), kEndOfTime), revisions_(days_.size()) {
    for (int person = 0; person < std::ssize(days_); ++person) {
      const DateRange& born = tree.people()[person].born;
      int day = born.latest;
      for (const int event : tree.LifeEvents(person)) {
        if (!born.known() || born.latest == kEndOfTime)
          day = std::min(day, tree.events()[event].when.latest);
      }
      Set(person, day);
    }
    while (!open_.empty()) {
      const auto [day, person] = open_.top();
      open_.pop();
      if (day == days_[person] && ++revisions_[person] <= kMaxRevisions) Spread(person);
    }
  }

  int operator[](int person) const { return days_[person]; }

 private:
  void Set(int person, int day) {
    if (day >= days_[person]) return;
    days_[person] = day;
    open_.emplace(day, person);
  }

  // Somebody's own date of birth outweighs whatever a wrong link suggests.
  void Infer(int person, int day) {
    if (person != kNone && tree_.people()[person].born.latest == kEndOfTime) Set(person, day);
  }

  void Spread(int number) {
    const Genealogy::Person& person = tree_.people()[number];
    const int day = days_[number];
    for (const Genealogy::ChildLink& home : person.parent_families) {
      const Genealogy::Family& family = tree_.families()[home.family];
      for (const int side : {0, 1}) {
        const bool bore = home.descent[side] == Descent::kBirth && person.loop == kNone;
        Infer(family.parents[side], day + (bore ? kAfterChild : kAfterPartner));
      }
      if (family.parents[1] != kNone) continue;  // Siblings are then reached through the mother.
      for (const Genealogy::ChildLink& link : family.children)
        Infer(link.child, day + kAfterSibling);
    }
    for (const int own : person.families) {
      const Genealogy::Family& family = tree_.families()[own];
      const int side = family.parents[0] == number ? 0 : 1;
      Infer(family.PartnerOf(number), day + kAfterPartner);
      for (const Genealogy::ChildLink& link : family.children) {
        const bool bore = link.descent[side] == Descent::kBirth;
        Infer(link.child, bore ? std::min(day + kAfterParent[side], person.died.latest + Years(1))
                               : day + kAfterParent[0]);
      }
    }
  }

  const Genealogy& tree_;
  std::vector<int> days_;
  std::vector<int> revisions_;
  std::priority_queue<std::pair<int, int>, std::vector<std::pair<int, int>>, std::greater<>> open_;
};

}  // namespace

std::vector<bool> WhoMayBeAlive(const Genealogy& tree, int today) {
  const LatestBirths latest_births(tree);
  std::vector<bool> alive(tree.people().size());
  for (int number = 0; number < std::ssize(alive); ++number) {
    const Genealogy::Person& person = tree.people()[number];
    const auto shows_death = [&](int event) { return RecordsDeath(tree.events()[event], today); };
    if (std::ranges::any_of(person.events, shows_death)) continue;
    const int dead_by = latest_births[number] + kLongestLife;
    // An event of theirs after that, such as a second birth, means that one of the dates is wrong.
    const auto casts_doubt = [&](int event) {
      const Genealogy::Event& own = tree.events()[event];
      const bool recent = own.when.known() && own.when.last + kLongestLife >= today;
      return recent && (own.when.first > dead_by || own.type == "Birth");
    };
    alive[number] = dead_by >= today || std::ranges::any_of(tree.LifeEvents(number), casts_doubt);
  }
  return alive;
}

}  // namespace gramps_mcp::tree_service
