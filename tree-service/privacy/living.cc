#include "tree-service/privacy/living.h"

#include <queue>

namespace gramps_mcp::tree_service {
namespace {

// How much later than a relative somebody can have been born. Each errs towards "alive".
constexpr std::array kAfterParent = {Years(80), Years(55)};  // By `Side`.
constexpr int kAfterChild = -Years(12);
constexpr int kAfterPartner = Years(60);
constexpr int kAfterSibling = Years(60);

// Keeps the work linear in a tree whose dates contradict each other.
constexpr int kMaxRevisions = 8;

bool HasDatedBirth(const Person& person) { return person.born.latest != kEndOfTime; }

Living::Evidence EvidenceOf(const Genealogy& tree, PersonId id) {
  const Person& person = tree[id];
  Living::Evidence evidence{person.born.latest, person.died.latest, HasDatedBirth(person)};
  if (evidence.birth_is_dated) return evidence;
  for (const EventId event : tree.LifeEvents(id))
    evidence.born_by = std::min(evidence.born_by, tree[event].when.latest);
  return evidence;
}

// The latest day on which some people can have been born, by their own and their relatives' dates.
class LatestBirths {
 public:
  struct Estimate {
    int day = kEndOfTime;
    int revisions = 0;
    bool affected = false;  // If not, their own birth is dated, and their estimate cannot change.
  };

  // Covers the `changed` people and everybody to whom their dates can pass.
  LatestBirths(const Genealogy& tree, const std::vector<PersonId>& changed) : tree_(tree) {
    FindAffected(changed);
    for (auto& [person, estimate] : estimates_)
      Lower(person, estimate, EvidenceOf(tree, person).born_by);
    while (!open_.empty()) {
      const auto [day, handle, slot] = open_.top();
      open_.pop();
      Estimate& estimate = estimates_.at({slot});
      if (day == estimate.day && ++estimate.revisions <= kMaxRevisions) PassOn({slot}, day);
    }
  }

  const absl::flat_hash_map<PersonId, Estimate>& estimates() const { return estimates_; }

 private:
  void FindAffected(std::vector<PersonId> open) {
    absl::flat_hash_set<FamilyId> seen;
    const auto visit = [&](FamilyId family) {
      if (!seen.insert(family).second) return;
      tree_[family].ForEachMember([&](PersonId member) {
        if (estimates_.try_emplace(member).second && !HasDatedBirth(tree_[member]))
          open.push_back(member);
      });
    };
    while (!open.empty()) {
      const PersonId person = open.back();
      open.pop_back();
      estimates_[person].affected = true;
      for (const ChildLink& link : tree_[person].parent_families) visit(link.family);
      for (const FamilyId family : tree_[person].families) visit(family);
    }
  }

  void Lower(PersonId person, Estimate& estimate, int day) {
    if (day >= estimate.day) return;
    estimate.day = day;
    open_.emplace(day, tree_[person].record->handle(), person.slot);
  }

  void Infer(std::optional<PersonId> person, int day) {
    if (!person || HasDatedBirth(tree_[*person])) return;
    if (const auto found = estimates_.find(*person); found != estimates_.end())
      Lower(*person, found->second, day);
  }

  void PassOn(PersonId id, int day) {
    const Person& person = tree_[id];
    for (const ChildLink& own : person.parent_families) {
      const Family& family = tree_[own.family];
      for (const Side side : kSides) {
        const bool by_birth = own.descent[side] == Descent::kBirth && !person.loop;
        Infer(family.parents[side], day + (by_birth ? kAfterChild : kAfterPartner));
      }
      if (family.parents[kMother]) continue;  // Siblings are then reached through the mother.
      for (const ChildLink& link : family.children) Infer(link.child, day + kAfterSibling);
    }
    for (const FamilyId own : person.families) {
      const Family& family = tree_[own];
      const Side side = family.SideOf(id);
      Infer(family.PartnerOf(id), day + kAfterPartner);
      for (const ChildLink& link : family.children) {
        const bool by_birth = link.descent[side] == Descent::kBirth;
        Infer(link.child, by_birth
                              ? std::min(day + kAfterParent[side], person.died.latest + Years(1))
                              : day + kAfterParent[kFather]);
      }
    }
  }

  // The handle breaks ties, so that the result does not depend on the slots.
  using Queued = std::tuple<int, std::string_view, uint32_t>;

  const Genealogy& tree_;
  absl::flat_hash_map<PersonId, Estimate> estimates_;
  std::priority_queue<Queued, std::vector<Queued>, std::greater<>> open_;
};

bool RecordsDeath(const Event& event, int today) {
  const bool of_death = event.type == "Death" || event.IsBurial() || event.type == "Probate" ||
                        event.type == "Cause Of Death" || event.type == "Stillbirth";
  if (!of_death || event.IsEmpty()) return false;
  // "After 1990" is how people note when somebody was last known to be alive.
  const bool open_ended = event.when.known() && event.when.latest == kEndOfTime;
  return open_ended ? event.place.has_value() : event.when.first <= today;
}

bool CanBeAlive(const Genealogy& tree, PersonId person, int born_by, int today) {
  const auto shows_death = [&](EventId event) {
    const bool is_of_a_child = tree[event].type == "Stillbirth" && event != tree[person].death;
    return !is_of_a_child && RecordsDeath(tree[event], today);
  };
  if (std::ranges::any_of(tree[person].events, shows_death)) return false;
  const int dead_by = born_by + kLongestLife;
  // An event of theirs after that, such as a second birth, means that one of the dates is wrong.
  const auto casts_doubt = [&](EventId id) {
    const Event& event = tree[id];
    const bool recent = event.when.known() && event.when.last + kLongestLife >= today;
    return recent && (event.when.first > dead_by || event.type == "Birth");
  };
  return dead_by >= today || std::ranges::any_of(tree.LifeEvents(person), casts_doubt);
}

}  // namespace

void Living::Update(const Genealogy& tree, const Genealogy::Delta& delta) {
  std::vector<PersonId> redated(delta.relinked.begin(), delta.relinked.end());
  for (const PersonId person : delta.reread) {
    const Evidence evidence = EvidenceOf(tree, person);
    if (std::exchange(lives_.Edit(person).evidence, evidence) != evidence)
      redated.push_back(person);
  }
  std::vector<PersonId> to_judge = delta.reread;
  const LatestBirths births(tree, redated);
  for (const auto& [person, estimate] : births.estimates()) {
    if (!estimate.affected || estimate.day == lives_[person].born_by) continue;
    lives_.Edit(person).born_by = estimate.day;
    to_judge.push_back(person);
  }
  std::vector<PersonId> changed;
  for (const PersonId person : to_judge) {
    const bool alive = CanBeAlive(tree, person, lives_[person].born_by, today_);
    if (std::exchange(lives_.Edit(person).may_be_alive, alive) != alive) changed.push_back(person);
  }
  changed_ = std::make_shared<const std::vector<PersonId>>(std::move(changed));
}

}  // namespace gramps_mcp::tree_service
