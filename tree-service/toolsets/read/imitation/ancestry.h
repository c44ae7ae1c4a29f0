// The ways in which two people descend from the same person, as Gramps' answers show that it finds
// them. Only their ancestors within the depth are visited, up to a limit.
//
// The research toolset has kinship code of its own, which says what is true of a tree. This code
// must instead reproduce Gramps' answers exactly, with their order, their words and their
// omissions, and give up where it cannot. Sharing code would make each wrong for the other.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tree-service/snapshot/snapshot.h"

namespace gramps_mcp::tree_service::read {

// One way of being related. A path has a letter for each generation: 'f' or 'm' to a father or
// mother by birth, 'F' or 'M' to any other; 'a', 'h' or 'A' to a couple of whom both, one or
// neither are parents by birth; and 's' across to a sibling in a family without parents.
struct Kinship {
  bool IsByBirth() const;
  size_t Distance() const { return up.size() + down.size(); }

  std::string up;                           // From the first person.
  std::string down;                         // From the second.
  std::vector<std::string_view> ancestors;  // In whom the paths meet.

  friend bool operator==(const Kinship&, const Kinship&) = default;
};

// Nearest first, and among ancestors fewer than `depth` generations up. Nothing where Gramps is
// irregular, as with loops and broken links, or where there are too many ways.
std::optional<std::vector<Kinship>> FindKinships(const Snapshot& tree, const Record& first,
                                                 const Record& second, size_t depth);

// A family that somebody is a child of.
struct ParentFamily {
  struct Parent {
    std::string_view handle;    // Empty if there is none.
    std::string_view relation;  // Such as "Birth".
  };

  const Record* family;
  std::array<Parent, 2> parents;  // The father, then the mother.
};

// Nothing if one of the person's families is missing, or does not list them exactly once.
std::optional<std::vector<ParentFamily>> ParentFamiliesOf(const Snapshot& tree,
                                                          const Record& person);

}  // namespace gramps_mcp::tree_service::read
