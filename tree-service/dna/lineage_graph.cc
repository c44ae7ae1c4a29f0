#include "tree-service/dna/lineage_graph.h"

namespace gramps_mcp::tree_service::dna {
namespace {

double ValueAt(const std::vector<double>& values, Node node) {
  return node == kNobody ? 0 : values[node];
}

double MeanAt(const std::vector<double>& values, const Parents& parents) {
  return (ValueAt(values, parents[kFather]) + ValueAt(values, parents[kMother])) / 2;
}

}  // namespace

std::vector<double> LineageGraph::KinshipsTo(Node of) const {
  std::vector<double> values(parents_.size());
  if (of == kNobody) return values;
  values[of] = 1;  // On the way up, the share of its genes that comes from each ancestor.
  for (Node node = of; node >= 0; --node) {
    for (const Node parent : parents_[node]) {
      if (parent != kNobody) values[parent] += values[node] / 2;
    }
  }
  for (Node node = 0; node < size(); ++node) {
    const double not_from_parents =
        0.25 + 0.125 * static_cast<double>(std::ranges::count(parents_[node], kNobody));
    values[node] = values[node] * not_from_parents + MeanAt(values, parents_[node]);
  }
  return values;
}

Generations LineageGraph::GenerationsAbove(Node start) const {
  Generations generations = {{start, 0}};
  std::vector<Node> queue = {start};
  for (size_t at = 0; at < queue.size(); ++at) {
    for (const Node parent : ParentsOf(queue[at])) {
      if (parent != kNobody && generations.emplace(parent, generations[queue[at]] + 1).second)
        queue.push_back(parent);
    }
  }
  return generations;
}

std::optional<Degree> DegreeBetween(const Generations& above_from, const Generations& above_to) {
  std::optional<Degree> nearest;
  for (const auto& [ancestor, up] : above_from) {
    const auto common = above_to.find(ancestor);
    if (common == above_to.end()) continue;
    const size_t down = common->second;
    if (nearest && nearest->up == up && nearest->down == down) nearest->half = false;
    if (!nearest || up + down < nearest->up + nearest->down)
      nearest = {up, down, up > 0 && down > 0};
  }
  return nearest;
}

ExpectedShares::ExpectedShares(const LineageGraph& graph, Node person)
    : graph_(graph), to_person_(graph.KinshipsTo(person)) {
  for (const Side side : kSides)
    to_parents_[side] = graph.KinshipsTo(graph.ParentsOf(person)[side]);
}

// Where both copies match, as between siblings, the stretch counts once.
double ExpectedShares::OnBothSides(const Parents& parents) const {
  const auto& [father, mother] = parents;
  return ValueAt(to_parents_[kFather], father) * ValueAt(to_parents_[kMother], mother) +
         ValueAt(to_parents_[kFather], mother) * ValueAt(to_parents_[kMother], father);
}

double ExpectedShares::Of(Node other) const {
  return std::clamp(4 * to_person_[other] - OnBothSides(graph_.ParentsOf(other)), 0.0, 1.0);
}

double ExpectedShares::OfChild(const Parents& parents) const {
  return std::clamp(4 * MeanAt(to_person_, parents) - OnBothSides(parents), 0.0, 1.0);
}

double ExpectedShares::OfGrandchild(const Parents& grandparents) const {
  return std::min(2 * MeanAt(to_person_, grandparents), 1.0);
}

}  // namespace gramps_mcp::tree_service::dna
