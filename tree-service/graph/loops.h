#pragma once

#include <vector>

namespace gramps_mcp::tree_service {

// The groups of nodes that all lead to each other, where node `n` leads to `edges[n]`.
std::vector<std::vector<int>> FindLoops(const std::vector<std::vector<int>>& edges);

}  // namespace gramps_mcp::tree_service
