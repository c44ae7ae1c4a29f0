#pragma once

#include <vector>

#include "cli/variables.h"
#include "common/gramps/tree.h"

namespace gramps_mcp {

// The trees of GRAMPS_MCP_TREES, with their accounts and backends.
std::vector<TreeConfig> ReadTrees(Variables& variables);

}  // namespace gramps_mcp
