#pragma once

#include "tree-service/graph/genealogy.h"

namespace gramps_mcp::tree_service::research {

enum class Alive { kNo, kPossible, kCertain };

// Certain only between two moments at which they are known to have lived.
Alive AliveIn(const Genealogy& tree, PersonId id, int year);

}  // namespace gramps_mcp::tree_service::research
