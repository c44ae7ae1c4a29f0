// Passes genes down a pedigree many times, to see how much its people share.
#pragma once

#include "tree-service/dna/genome.h"
#include "tree-service/dna/lineage_graph.h"

namespace gramps_mcp::tree_service::dna {

inline constexpr size_t kMaxTesters = 8;

// What one person shares with each tester in cM, draw by draw: `totals[tester][draw]`.
using Totals = std::vector<std::vector<double>>;

// The totals of each of `others`. The same question always gets the same answer. A large pedigree
// gets fewer draws.
std::vector<Totals> DropGenes(const LineageGraph& graph, std::span<const Node> testers,
                              std::span<const Node> others, int most_draws);

struct Sharing {
  static Sharing Of(std::vector<double> totals);

  Json AsJson() const;

  double mean_cm = 0;
  double low_cm = 0;  // 99% of the draws lie between this and the next.
  double high_cm = 0;
  double chance = 0;  // Of matching at all.
};

Sharing SharingBetween(const Genealogy& tree, PersonId one, PersonId other, int most_draws = 4000);

// The logarithm of the density of `observed` totals, one for each tester, among their square roots.
// Those are taken to vary together as a t distribution does, so that a surprise is never
// impossible.
double LogLikelihood(const Totals& totals, std::span<const double> observed);

// What every result of the model rests on.
inline constexpr std::string_view kAssumptions =
    "These are probabilities from a simulation, not proof. They assume that the tree is "
    "complete and right by birth, with no identical twins and no endogamy beyond what it records. "
    "A surprise can hurt a family: have it confirmed by another test before telling anybody.";

inline std::string AssumptionsFor(bool hides_living) {
  return absl::StrCat(
      kAssumptions,
      hides_living ? " Living people are hidden, so each of their links counts as one by birth."
                   : "");
}

}  // namespace gramps_mcp::tree_service::dna
