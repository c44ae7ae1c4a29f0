#include "tree-service/graph/loops.h"

#include <algorithm>
#include <climits>

namespace gramps_mcp::tree_service {

// Tarjan's algorithm, with a stack of its own because a line of descent may be of any length.
std::vector<std::vector<int>> FindLoops(const std::vector<std::vector<int>>& edges) {
  struct Visit {
    int node;
    int position;  // In `open`, from 1.
    size_t next_edge = 0;
  };
  constexpr int kUnseen = 0, kClosed = INT_MAX;
  std::vector<int> reach(edges.size(), kUnseen);  // The lowest open position that a node leads to.
  std::vector<int> open;
  std::vector<Visit> path;
  std::vector<std::vector<int>> loops;
  const auto enter = [&](int node) {
    open.push_back(node);
    reach[node] = static_cast<int>(open.size());
    path.push_back({node, reach[node]});
  };
  for (int root = 0; root < std::ssize(edges); ++root) {
    if (reach[root] == kUnseen) enter(root);
    while (!path.empty()) {
      auto& [node, position, next_edge] = path.back();
      if (next_edge < edges[node].size()) {
        const int target = edges[node][next_edge];
        if (reach[target] == kUnseen) {
          enter(target);  // The edge is looked at again on the way back.
        } else {
          reach[node] = std::min(reach[node], reach[target]);
          ++next_edge;
        }
        continue;
      }
      if (reach[node] == position) {
        const auto first = open.begin() + position - 1;
        if (open.end() - first > 1 || std::ranges::count(edges[node], node) > 0)
          loops.emplace_back(first, open.end());
        std::for_each(first, open.end(), [&](int member) { reach[member] = kClosed; });
        open.erase(first, open.end());
      }
      path.pop_back();
    }
  }
  return loops;
}

}  // namespace gramps_mcp::tree_service
