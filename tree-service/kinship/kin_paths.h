// The shortest ways from one person to another. Each search looks at a person at most once.
#pragma once

#include <optional>
#include <vector>

#include "tree-service/graph/genealogy.h"

namespace gramps_mcp::tree_service {

// What `person` is to the one before them in a path.
struct KinStep {
  // Siblings are linked directly only in a family that has no parents to go through.
  enum class Kind { kParent, kChild, kSibling, kPartner };

  Kind kind;
  PersonId person;
  FamilyId family;
  Descent descent = Descent::kBirth;
};

using KinPath = std::vector<KinStep>;  // Without the person with whom it starts.

// Up to a common ancestor and down again, by no link that is looser than `loosest`.
std::optional<KinPath> PathThroughAncestor(const Genealogy& tree, PersonId from, PersonId to,
                                           Descent loosest);

// One way up to a common ancestor and down again.
struct KinLine {
  KinPath path;
  std::vector<PersonId> ancestors;  // One, or a couple.
};

inline constexpr size_t kCloseGenerations = 5;  // Those of fourth cousins.

// Every line by birth within `kCloseGenerations` on either side, the shortest first.
std::vector<KinLine> CloseLines(const Genealogy& tree, PersonId from, PersonId to);

// By any links, partners' too, in fewer than `limit` steps.
std::optional<KinPath> PathThroughAnyone(const Genealogy& tree, PersonId from, PersonId to,
                                         size_t limit);

// The same path from its other end. `from` is where it started.
KinPath ReversedPath(const KinPath& path, PersonId from);

}  // namespace gramps_mcp::tree_service
