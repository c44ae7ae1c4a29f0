// Every place in a tree where an unknown match could stand, and how likely each is before any DNA.
#pragma once

#include "tree-service/dna/kindred.h"

namespace gramps_mcp::tree_service::dna {

struct MatchPlace {
  enum class Kind { kPerson, kChild, kGrandchild };  // By the generations below `people`.

  Kind kind = Kind::kPerson;
  // The person, or else the couple. If a partner is missing, they are not in the tree.
  absl::InlinedVector<PersonId, 2> people;
  Parents nodes = kNoParents;      // For a person, the first is theirs.
  std::optional<FamilyId> family;  // Empty for the child of another partner than those recorded.
  // In place of `people`, the parents of somebody who lacks one: that one, or else both.
  std::optional<PersonId> parents_of;
  std::optional<Side> unknown_side;
  std::optional<bool> dates_allow;  // Empty if there are none to judge by.
  double weight = 1;
};

// The weight of a place about which nothing is known.
inline constexpr double kWeightWithoutDates = 0.01;

// The testers' own places are left out. `born` is the match's year of birth.
std::vector<MatchPlace> PlacesAmong(const Genealogy& tree, const Kindred& kindred,
                                    std::span<const PersonId> testers, std::optional<int> born);

}  // namespace gramps_mcp::tree_service::dna
