#pragma once

#include <string>

#include "tree-service/kinship/kin_paths.h"

namespace gramps_mcp::tree_service {

// A relationship by birth: so many generations up to a common ancestor, and so many down again.
struct Degree {
  friend auto operator<=>(const Degree&, const Degree&) = default;

  size_t up = 0;
  size_t down = 0;
  bool half = false;
};

// "great-aunt", "half second cousin". `up` and `down` are not both 0.
std::string NameOfDegree(const Degree& degree, Sex sex);

// What the last person of a path is to `from`, in English: "half-sister", "first cousin by
// adoption", "wife's great-uncle". Unlike Gramps' own words, these have no limit of depth.
std::string NameOfKinship(const Genealogy& tree, PersonId from, const KinPath& path);

// The same, with "double" for close cousins who are so by two lines.
std::string FullNameOfKinship(const Genealogy& tree, PersonId from, const KinPath& path);

}  // namespace gramps_mcp::tree_service
