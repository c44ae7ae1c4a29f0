#include "tree-service/kinship/relatives.h"

#include "absl/strings/match.h"

namespace gramps_mcp::tree_service {

BloodRelatives::BloodRelatives(const Genealogy& tree, PersonId from, const Limits& limits)
    : tree_(tree), ancestors_(AncestorsOf(tree, from, limits.loosest)) {
  std::vector<std::vector<PersonId>> by_length;
  const auto reach = [&](PersonId person, const Arrivals& offered) {
    const size_t length = offered[0].length;
    if (length > limits.steps || offered[0].way.up > limits.up || offered[0].way.down > limits.down)
      return;
    const auto [entry, is_new] = arrivals_.try_emplace(person, offered);
    Arrivals& known = entry->second;
    if (is_new || length < known[0].length) {
      known = offered;
      by_length.resize(std::max(by_length.size(), length + 1));
      by_length[length].push_back(person);
    } else if (length == known[0].length) {
      if (offered[0].way.up < known[0].way.up) known[0] = offered[0];
      if (offered[1].way.up > known[1].way.up) known[1] = offered[1];
    }
  };
  for (const PersonId ancestor : ancestors_.order()) {
    const size_t up = ancestors_.DistanceOf(ancestor);
    const Arrival top{{up, 0}, up};
    reach(ancestor, {top, top});
    for (const KinStep& step : OrphanedSiblings(tree, ancestor)) {
      const Arrival across{{up + 1, 1}, up + 2, ancestor, step};
      if (step.descent <= limits.loosest) reach(step.person, {across, across});
    }
  }
  for (size_t length = 0; length < by_length.size(); ++length) {
    for (const PersonId parent : std::exchange(by_length[length], {})) {
      Arrivals onward = arrivals_.at(parent);
      if (onward[0].length < length) continue;  // A shorter way has been found since.
      people_.push_back(parent);
      for (Arrival& arrival : onward)
        arrival = {{arrival.way.up, arrival.way.down + 1}, length + 1, parent};
      for (const FamilyId id : tree[parent].families) {
        for (const ChildLink& link : tree[id].children) {
          const Descent descent = link.descent[tree[id].SideOf(parent)];
          onward[0].step = onward[1].step = {KinStep::Kind::kChild, link.child, id, descent};
          if (descent <= limits.loosest) reach(link.child, onward);
        }
      }
    }
  }
}

// As `trace_kinship` chooses, which searches from whoever has the earlier id.
size_t BloodRelatives::ChoiceFor(PersonId relative) const {
  const Arrivals& both = arrivals_.at(relative);
  return both[0].way.up != both[1].way.up && tree_.people().Precedes(relative, people_[0]) ? 1 : 0;
}

KinPath BloodRelatives::PathTo(PersonId relative) const {
  const size_t choice = ChoiceFor(relative);
  KinPath down;
  for (bool is_top = false; !is_top && arrivals_.at(relative)[choice].way.down > 0;) {
    const Arrival& arrival = arrivals_.at(relative)[choice];
    down.push_back(arrival.step);
    is_top = arrival.way.down == 1;
    relative = arrival.from;
  }
  KinPath path = ancestors_.PathTo(relative);
  path.insert(path.end(), down.rbegin(), down.rend());
  return path;
}

Relatives::Relatives(const Genealogy& tree, PersonId from, const Relationship& wanted)
    : tree_(tree), from_(from) {
  if (wanted.kind >= Relationship::Kind::kPartner) {
    FindByName(wanted);
  } else {
    FindByBirth(wanted);
  }
}

void Relatives::FindByBirth(const Relationship& wanted) {
  using enum Relationship::Kind;
  BloodRelatives::Limits limits;
  if (wanted.kind == kDegree) limits.steps = wanted.nearer + wanted.farther;
  if (wanted.kind == kAncestor || (wanted.nearer == 0 && wanted.is_older == true)) limits.down = 0;
  if (wanted.kind == kDescendant || (wanted.nearer == 0 && wanted.is_older == false)) limits.up = 0;
  absl::flat_hash_set<PersonId> seen = {from_};
  for (const Descent loosest : {Descent::kBirth, Descent::kUnknown, Descent::kOther}) {
    limits.loosest = loosest;
    const BloodRelatives& among = by_ancestors_.emplace_back(tree_, from_, limits);
    for (const PersonId person : among.people()) {
      if (!seen.insert(person).second) continue;
      const auto [up, down] = among.WayTo(person);
      if (!wanted.Includes(up, down) || (wanted.sex && wanted.sex != tree_[person].sex)) continue;
      if (!wanted.prefix.empty() &&
          !absl::StrContains(FullNameOfKinship(tree_, from_, among.PathTo(person)), wanted.prefix))
        continue;
      if (loosest == Descent::kOther) {
        not_by_birth_.push_back(person);
      } else {
        found_[person] = {up + down, &among};
      }
    }
  }
}

void Relatives::FindByName(const Relationship& wanted) {
  constexpr size_t kStepsOfOneWord = 6, kStepsOfChain = 12;  // As in "wife's second cousin".
  const bool wants_partner = wanted.kind == Relationship::Kind::kPartner;
  const size_t steps = absl::StrContains(wanted.key, '\'') ? kStepsOfChain : kStepsOfOneWord;
  by_any_link_ = KinOf(tree_, from_, 1 + (wants_partner ? 1 : steps));
  absl::flat_hash_map<std::string, bool> fits_by_name;
  const auto fits = [&](const KinPath& path) {
    if (wants_partner) {
      return path[0].kind == KinStep::Kind::kPartner &&
             (!wanted.sex || wanted.sex == tree_[path[0].person].sex);
    }
    const auto [known, is_new] = fits_by_name.try_emplace(NameOfKinship(tree_, from_, path));
    if (is_new) {
      known->second = KeyOfRelationship(known->first) == wanted.key ||
                      KeyOfRelationship(known->first, /*is_neutral=*/true) == wanted.key;
    }
    return known->second;
  };
  for (const PersonId person : by_any_link_->order() | std::views::drop(1)) {
    if (const KinPath path = by_any_link_->PathTo(person); fits(path))
      found_[person] = {path.size(), nullptr};
  }
}

std::optional<size_t> Relatives::DistanceOf(PersonId person) const {
  const auto found = found_.find(person);
  return found == found_.end() ? std::nullopt : std::optional(found->second.distance);
}

std::string Relatives::NameOf(PersonId relative) const {
  const BloodRelatives* among = found_.at(relative).among;
  return FullNameOfKinship(
      tree_, from_, among != nullptr ? among->PathTo(relative) : by_any_link_->PathTo(relative));
}

}  // namespace gramps_mcp::tree_service
