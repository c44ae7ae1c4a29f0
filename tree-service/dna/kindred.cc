#include "tree-service/dna/kindred.h"

namespace gramps_mcp::tree_service::dna {
namespace {

constexpr int kGenerationsOfGaps = 2;

// People in the order in which they were reached, which no id has a part in.
struct Reached {
  void Add(PersonId person, int generation) {
    if (generations.emplace(person, generation).second) order.push_back(person);
  }

  std::vector<PersonId> order;
  absl::flat_hash_map<PersonId, int> generations;
};

BirthParents ParentsByBirth(const Genealogy& tree, PersonId child) {
  return BirthParents::Of(tree, child).value_or(BirthParents());
}

void ReachAncestors(const Genealogy& tree, Reached& reached) {
  for (size_t at = 0; at < reached.order.size(); ++at) {
    const PersonId child = reached.order[at];
    const int generation = reached.generations.at(child);
    for (const std::optional<PersonId> parent : ParentsByBirth(tree, child).parents) {
      if (parent && generation < kGenerationsUp) reached.Add(*parent, generation + 1);
    }
  }
}

void ReachDescendants(const Genealogy& tree, Reached& reached) {
  const size_t ancestors = reached.order.size();
  for (size_t at = 0; at < reached.order.size(); ++at) {
    const PersonId person = reached.order[at];
    for (const FamilyId family : tree[person].families) {
      for (const ChildLink& link : tree[family].children) {
        if (std::ranges::count(ParentsByBirth(tree, link.child).parents, person) > 0)
          reached.Add(link.child, kGenerationsUp);
      }
    }
    const std::optional<FamilyId> incomplete =
        at < ancestors ? ParentsByBirth(tree, person).family : std::nullopt;
    if (!incomplete) continue;
    for (const ChildLink& link : tree[*incomplete].children) {
      if (ParentsByBirth(tree, link.child).family == incomplete)
        reached.Add(link.child, kGenerationsUp);
    }
  }
}

}  // namespace

Kindred::Kindred(const Genealogy& tree, std::span<const PersonId> people, Reach reach) {
  Reached reached;
  for (const PersonId person : people) reached.Add(person, 0);
  ReachAncestors(tree, reached);
  if (reach == Reach::kBloodRelatives) ReachDescendants(tree, reached);

  const auto add = [&](std::optional<PersonId> person, const Parents& parents) {
    people_.push_back(person);
    return graph_.Add(parents);
  };
  for (std::vector<PersonId> waiting(reached.order.rbegin(), reached.order.rend());
       !waiting.empty();) {
    const PersonId person = waiting.back();
    const BirthParents birth = ParentsByBirth(tree, person);
    for (const std::optional<PersonId> parent : birth.parents) {
      if (parent && reached.generations.contains(*parent) && !nodes_.contains(*parent))
        waiting.push_back(*parent);
    }
    if (waiting.back() != person) continue;
    waiting.pop_back();
    if (nodes_.contains(person)) continue;
    const bool is_near = reached.generations.at(person) < kGenerationsOfGaps;
    if (is_near && !(birth.parents[kFather] && birth.parents[kMother]))
      lacking_parents_.push_back(person);
    Parents parents = kNoParents;
    for (const Side side : kSides) {
      if (const std::optional<PersonId> parent = birth.parents[side]) {
        parents[side] = NodeOf(*parent);
      } else if (birth.family) {
        const auto [unknown, is_new] = unknown_parents_.try_emplace({*birth.family, side});
        if (is_new) unknown->second = add(std::nullopt, kNoParents);
        parents[side] = unknown->second;
      } else if (is_near) {
        parents[side] = add(std::nullopt, kNoParents);
      }
    }
    nodes_[person] = add(person, parents);
  }
}

Node Kindred::NodeOf(PersonId person) const {
  const auto found = nodes_.find(person);
  return found == nodes_.end() ? kNobody : found->second;
}

Parents Kindred::CoupleOf(const Genealogy& tree, FamilyId family) const {
  Parents couple = kNoParents;
  for (const Side side : kSides) {
    if (const std::optional<PersonId> parent = tree[family].parents[side])
      couple[side] = NodeOf(*parent);
    if (const auto unknown = unknown_parents_.find({family, side});
        unknown != unknown_parents_.end())
      couple[side] = unknown->second;
  }
  return couple;
}

}  // namespace gramps_mcp::tree_service::dna
