#pragma once

#include <vector>

#include "tree-service/graph/genealogy.h"

namespace gramps_mcp::tree_service {

inline constexpr int kLongestLife = Years(110);

// For each person, whether they may be alive: unless something records their death, or their own
// or their relatives' dates show that they were born too long ago.
std::vector<bool> WhoMayBeAlive(const Genealogy& tree, int today);

}  // namespace gramps_mcp::tree_service
