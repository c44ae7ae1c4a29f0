#include "tree-service/toolsets/dna/relationships.h"

#include <cmath>

#include "absl/base/no_destructor.h"

namespace gramps_mcp::tree_service::dna {
namespace {

struct RelationshipGroup {
  std::vector<Degree> degrees;
  Totals totals;  // Of the first.
};

Totals TotalsOf(const Degree& degree) {
  LineageGraph graph;
  const Parents couple = {graph.Add(kNoParents), graph.Add(kNoParents)};
  const auto descendant = [&](size_t generations, const Parents& parents) {
    Node node = generations == 0 ? couple[kFather] : graph.Add(parents);
    for (; generations > 1; --generations)
      node = graph.Add(generations % 2 == 0 ? Parents{kNobody, node} : Parents{node, kNobody});
    return node;
  };
  const Node one = descendant(degree.up, couple);
  const Node other =
      descendant(degree.down, degree.half ? Parents{couple[kFather], kNobody} : couple);
  return DropGenes(graph, std::array{one}, std::array{other}, 2000)[0];
}

std::vector<RelationshipGroup> SimulateGroups() {
  std::vector<RelationshipGroup> groups = {{{{1, 0}, {0, 1}}}, {{{1, 1}}}};
  // Each further step halves the share. A half relationship, or a direct line, takes one step
  // fewer.
  for (size_t steps = 3; steps <= 12; ++steps) {
    std::vector<Degree>& degrees = groups.emplace_back().degrees;
    const auto add = [&](size_t length, bool half) {
      for (size_t down = length / 2; down >= 1 && length - 2 * down <= 3; --down) {
        degrees.push_back({length - down, down, half});
        if (down == 1 && length > 2) degrees.push_back({down, length - down, half});
      }
    };
    add(steps, /*half=*/false);
    add(steps - 1, /*half=*/true);
    if (steps <= 4) degrees.insert(degrees.end(), {{steps - 1, 0}, {0, steps - 1}});
  }
  for (RelationshipGroup& group : groups) group.totals = TotalsOf(group.degrees.front());
  return groups;
}

}  // namespace

std::vector<FittingRelationships> RelationshipsThatFit(double cm) {
  static const absl::NoDestructor<std::vector<RelationshipGroup>> kGroups(SimulateGroups());
  std::vector<FittingRelationships> fitting;
  double sum = 0;
  for (const RelationshipGroup& group : *kGroups) {
    FittingRelationships& fit = fitting.emplace_back();
    for (const Degree& degree : group.degrees)
      fit.names.push_back(NameOfDegree(degree, Sex::kUnknown));
    if (&group == &kGroups->front()) fit.names.emplace_back("identical twin");
    fit.sharing = Sharing::Of(group.totals[0]);
    sum += fit.probability = std::exp(LogLikelihood(group.totals, std::array{cm}));
  }
  for (FittingRelationships& fit : fitting) fit.probability /= sum;
  std::erase_if(fitting, [](const FittingRelationships& fit) { return fit.probability < 0.01; });
  std::ranges::stable_sort(fitting, std::greater(), &FittingRelationships::probability);
  return fitting;
}

}  // namespace gramps_mcp::tree_service::dna
