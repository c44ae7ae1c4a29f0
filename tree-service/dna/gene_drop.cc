#include "tree-service/dna/gene_drop.h"

#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "tree-service/dna/kindred.h"

namespace gramps_mcp::tree_service::dna {
namespace {

constexpr int kFewestDraws = 200;
constexpr int kPeopleTimesDraws = 100'000;

// Only those matter through whom two of `wanted` can get the same gene: their ancestors, without
// the branches that meet no other.
LineageGraph AncestryOf(const LineageGraph& graph, std::vector<Node>& wanted) {
  std::vector<int> lines_down(graph.size());
  for (const Node node : wanted) lines_down[node] = 2;
  for (Node node = graph.size() - 1; node >= 0; --node) {
    for (const Node parent : graph.ParentsOf(node)) {
      if (parent != kNobody && lines_down[node] > 0) ++lines_down[parent];
    }
  }
  LineageGraph kept;
  std::vector<Node> renumbered(graph.size(), kNobody);
  for (Node node = 0; node < graph.size(); ++node) {
    Parents parents = graph.ParentsOf(node);
    for (Node& parent : parents) parent = parent == kNobody ? kNobody : renumbered[parent];
    if (lines_down[node] > (parents == kNoParents ? 1 : 0)) renumbered[node] = kept.Add(parents);
  }
  for (Node& node : wanted) node = renumbered[node];
  return kept;
}

// One autosome in everybody. A tester's genes are traced up to where they came from, and from there
// down to all who got them too.
class AutosomeDrop {
 public:
  explicit AutosomeDrop(const LineageGraph& graph)
      : graph_(graph), meioses_(graph.size()), copies_(graph.size()) {}

  void Draw(int autosome) {
    for (std::array<Loci, 2>& meioses : meioses_) {
      const uint64_t bits = random_();
      meioses = {Meiosis(autosome, kFather, bits), Meiosis(autosome, kMother, bits >> 32)};
    }
  }

  void Trace(Node tester) {
    std::ranges::fill(copies_, std::array<Loci, 2>());
    copies_[tester] = {~Loci{0}, ~Loci{0}};
    for (Node node = tester; node >= 0; --node) {
      ForEachParent(node, [](Loci& own, Loci meiosis, std::array<Loci, 2>& parents) {
        parents[kFather] |= own & meiosis;
        parents[kMother] |= own & ~meiosis;
      });
    }
    for (Node node = 0; node < graph_.size(); ++node) {
      ForEachParent(node, [](Loci& own, Loci meiosis, std::array<Loci, 2>& parents) {
        own = (parents[kFather] & meiosis) | (parents[kMother] & ~meiosis);
      });
    }
  }

  // Where a node matches the tester who was traced last, on either copy.
  Loci Matching(Node node) const { return copies_[node][kFather] | copies_[node][kMother]; }

 private:
  template <typename Visit>
  void ForEachParent(Node node, const Visit& visit) {
    for (const Side side : kSides) {
      if (const Node parent = graph_.ParentsOf(node)[side]; parent != kNobody)
        visit(copies_[node][side], meioses_[node][side], copies_[parent]);
    }
  }

  const LineageGraph& graph_;
  // NOLINTNEXTLINE(cert-msc32-c, cert-msc51-cpp, bugprone-random-generator-seed): answers repeat.
  std::mt19937_64 random_{2};
  std::vector<std::array<Loci, 2>> meioses_;  // Those that made each node's two copies.
  std::vector<std::array<Loci, 2>> copies_;
};

double MeanOf(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

}  // namespace

std::vector<Totals> DropGenes(const LineageGraph& graph, std::span<const Node> testers,
                              std::span<const Node> others, int most_draws) {
  std::vector<Node> nodes(testers.begin(), testers.end());
  nodes.insert(nodes.end(), others.begin(), others.end());
  const LineageGraph ancestry = AncestryOf(graph, nodes);
  const int draws = std::clamp(kPeopleTimesDraws / ancestry.size(), kFewestDraws, most_draws);
  std::vector<Totals> totals(others.size(), Totals(testers.size(), std::vector<double>(draws)));
  AutosomeDrop drop(ancestry);
  for (int autosome = 0; autosome < kAutosomes; ++autosome) {
    for (int draw = 0; draw < draws; ++draw) {
      drop.Draw(autosome);
      for (size_t tester = 0; tester < testers.size(); ++tester) {
        drop.Trace(nodes[tester]);
        for (size_t other = 0; other < others.size(); ++other)
          totals[other][tester][draw] +=
              ReportedCm(autosome, drop.Matching(nodes[testers.size() + other]));
      }
    }
  }
  return totals;
}

Sharing Sharing::Of(std::vector<double> totals) {
  std::ranges::sort(totals);
  const size_t outside = totals.size() / 200;
  const auto matching = static_cast<double>(totals.end() - std::ranges::upper_bound(totals, 0.0));
  return {MeanOf(totals), totals[outside], totals[totals.size() - 1 - outside],
          matching / static_cast<double>(totals.size())};
}

Json Sharing::AsJson() const {
  return {
      {"mean_cm", mean_cm < 10 ? Json(std::round(10 * mean_cm) / 10) : Json(std::lround(mean_cm))},
      {"low_cm", std::lround(low_cm)},
      {"high_cm", std::lround(high_cm)},
      {"chance", std::round(1000 * chance) / 1000}};
}

Sharing SharingBetween(const Genealogy& tree, PersonId one, PersonId other, int most_draws) {
  if (tree.people().Precedes(other, one)) std::swap(one, other);  // Both directions get the same.
  const Kindred kindred(tree, std::array{one, other}, Kindred::Reach::kAncestors);
  return Sharing::Of(DropGenes(kindred.graph(), std::array{kindred.NodeOf(one)},
                               std::array{kindred.NodeOf(other)}, most_draws)[0][0]);
}

double LogLikelihood(const Totals& totals, std::span<const double> observed) {
  constexpr double kFreedom = 10;
  constexpr double kVarianceAmongCompanies = 1;  // 30 cM at 230, and 120 at a parent's total.
  const size_t count = observed.size();
  Totals roots = totals;  // Less their mean.
  // The Cholesky factor of their covariance, and how far off `observed` is in its terms.
  std::array<std::array<double, kMaxTesters>, kMaxTesters> factor{};
  std::array<double, kMaxTesters> off{};
  double log_spread = 0, distance = 0;
  for (size_t row = 0; row < count; ++row) {
    for (double& value : roots[row]) value = std::sqrt(value);
    const double mean = MeanOf(roots[row]);
    for (double& value : roots[row]) value -= mean;
    off[row] = std::sqrt(observed[row]) - mean;
    for (size_t column = 0; column <= row; ++column) {
      double rest =
          std::inner_product(roots[row].begin(), roots[row].end(), roots[column].begin(), 0.0) /
          static_cast<double>(roots[row].size());
      for (size_t earlier = 0; earlier < column; ++earlier)
        rest -= factor[row][earlier] * factor[column][earlier];
      factor[row][column] =
          column == row ? std::sqrt(rest + kVarianceAmongCompanies) : rest / factor[column][column];
      if (column < row) off[row] -= factor[row][column] * off[column];
    }
    off[row] /= factor[row][row];
    distance += off[row] * off[row];
    log_spread += std::log(factor[row][row]);
  }
  const auto dimensions = static_cast<double>(count);
  return std::log(std::tgamma((kFreedom + dimensions) / 2) / std::tgamma(kFreedom / 2)) -
         dimensions / 2 * std::log(kFreedom * std::numbers::pi) - log_spread -
         (kFreedom + dimensions) / 2 * std::log1p(distance / kFreedom);
}

}  // namespace gramps_mcp::tree_service::dna
