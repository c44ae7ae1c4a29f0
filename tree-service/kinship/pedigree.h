// Ancestry by birth, as a graph without loops.
#pragma once

#include <span>

#include "tree-service/graph/genealogy.h"

namespace gramps_mcp::tree_service {

// A person's parents by birth, or by a link whose kind is not recorded.
struct BirthParents {
  friend bool operator==(const BirthParents&, const BirthParents&) = default;
  template <typename State>
  friend State AbslHashValue(State state, const BirthParents& couple) {
    return State::combine(std::move(state), couple.parents, couple.family);
  }

  // Empty if they are no family's child by birth. A link that closes a loop is left out.
  static std::optional<BirthParents> Of(const Genealogy& tree, PersonId child);

  std::array<std::optional<PersonId>, 2> parents;  // By `Side`.
  // Set unless both are known. The children of one family have the same unknown parent.
  std::optional<FamilyId> family;
};

// Some people and all their ancestors. Between a child and its parents stands a node for the
// couple.
class Pedigree {
 public:
  struct Node {
    std::optional<PersonId> person;        // Empty for a couple.
    absl::InlinedVector<size_t, 2> above;  // A person's couple, or a couple's known members.
  };

  Pedigree(const Genealogy& tree, std::span<const PersonId> people);

  // Each comes before all that are above it.
  const std::vector<Node>& nodes() const { return nodes_; }
  size_t IndexOf(PersonId person) const { return people_.at(person); }

 private:
  void SortUpwards();

  std::vector<Node> nodes_;
  absl::flat_hash_map<PersonId, size_t> people_;
};

// Wright's coefficient of relationship, by the known ancestors: 0.5 for siblings, and 0.125 for
// first cousins. It allows for ancestors whose own parents were related.
double CoefficientOfRelationship(const Pedigree& pedigree, PersonId one, PersonId other);

}  // namespace gramps_mcp::tree_service
