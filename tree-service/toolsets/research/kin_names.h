#pragma once

#include <string>

#include "tree-service/toolsets/research/kin_paths.h"

namespace gramps_mcp::tree_service::research {

// What the last person of a path is to `from`, in English: "half-sister", "first cousin by
// adoption", "wife's great-uncle". Unlike Gramps' own words, these have no limit of depth.
std::string NameOfKinship(const Genealogy& tree, PersonId from, const KinPath& path);

}  // namespace gramps_mcp::tree_service::research
