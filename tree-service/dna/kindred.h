#pragma once

#include "tree-service/dna/lineage_graph.h"
#include "tree-service/kinship/pedigree.h"

namespace gramps_mcp::tree_service::dna {

inline constexpr int kGenerationsUp = 12;  // Hardly a segment that counts comes from further up.

// Some people of a tree with their ancestors by birth, and perhaps those ancestors' descendants.
// The time follows their number. A family's unknown parent is a node too, so that its children are
// full siblings.
class Kindred {
 public:
  enum class Reach { kAncestors, kBloodRelatives };

  Kindred(const Genealogy& tree, std::span<const PersonId> people, Reach reach);

  LineageGraph& graph() { return graph_; }
  const LineageGraph& graph() const { return graph_; }

  Node NodeOf(PersonId person) const;
  Parents CoupleOf(const Genealogy& tree, FamilyId family) const;

  // By node, for those that came from the tree. Empty for an unknown parent.
  const std::vector<std::optional<PersonId>>& people() const { return people_; }

  // Those of the first people, and of their parents, whose father or mother is unknown.
  const std::vector<PersonId>& lacking_parents() const { return lacking_parents_; }

 private:
  LineageGraph graph_;
  std::vector<std::optional<PersonId>> people_;
  std::vector<PersonId> lacking_parents_;
  absl::flat_hash_map<PersonId, Node> nodes_;
  absl::flat_hash_map<std::pair<FamilyId, Side>, Node> unknown_parents_;
};

}  // namespace gramps_mcp::tree_service::dna
