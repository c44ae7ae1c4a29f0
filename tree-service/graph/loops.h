// Finds loops, such as of people who are their own ancestors.
#pragma once

#include <vector>

#include "absl/container/flat_hash_map.h"

namespace gramps_mcp::tree_service {

// The groups of nodes that all lead to each other, where node `n` leads to `edges[n]`.
std::vector<std::vector<int>> FindLoops(const std::vector<std::vector<int>>& edges);

template <typename Node>
struct Subgraph {
  std::vector<std::vector<Node>> Loops() const {
    std::vector<std::vector<Node>> loops;
    for (const std::vector<int>& members : FindLoops(edges)) {
      std::vector<Node>& loop = loops.emplace_back();
      for (const int member : members) loop.push_back(nodes[member]);
    }
    return loops;
  }

  std::vector<Node> nodes;
  std::vector<std::vector<int>> edges;  // Between positions in `nodes`.
};

// The `starts`, in their order, and all that they lead to. `links(node, reach)` calls `reach` with
// each node that `node` leads to.
template <typename Node, typename Starts, typename Links>
Subgraph<Node> Reachable(Starts&& starts, const Links& links) {
  Subgraph<Node> graph;
  absl::flat_hash_map<Node, int> positions;
  const auto position_of = [&](Node node) {
    const auto [entry, is_new] = positions.try_emplace(node, graph.nodes.size());
    if (is_new) graph.nodes.push_back(node);
    return entry->second;
  };
  for (const Node start : starts) position_of(start);
  for (size_t at = 0; at < graph.nodes.size(); ++at) {
    std::vector<int>& edges = graph.edges.emplace_back();
    links(Node(graph.nodes[at]), [&](Node target) { edges.push_back(position_of(target)); });
  }
  return graph;
}

}  // namespace gramps_mcp::tree_service
