#include "tree-service/toolsets/dna/placement.h"

#include <cmath>
#include <map>
#include <numbers>

namespace gramps_mcp::tree_service::dna {
namespace {

constexpr size_t kMaxSimulated = 60;
constexpr int kPlacementDraws = 600;
constexpr size_t kLeaders = 3;

// The square root of a total has about the same spread in all relationships, which is nearly this.
constexpr double kSpreadOfRoots = 3;
// For a match from outside the tree, all roots up to this are alike.
constexpr double kRangeOfRoots = 30;

// Relatives who share less on average mostly do not match, and so cannot be told apart.
constexpr double kLeastDistinctRoot = 2.5;

// A match from outside the tree shares nothing with a tester, or any amount.
double LikelihoodElsewhere(const std::vector<double>& totals) {
  double likelihood = 1;
  for (const double cm : totals)
    likelihood *= std::exp(-cm / 2) / std::sqrt(2 * std::numbers::pi) + 1 / kRangeOfRoots;
  return likelihood;
}

double RootOfCm(double share) { return std::sqrt(share * kWholeGenomeCm); }

double ExpectedShare(const ExpectedShares& shares, const MatchPlace& place) {
  if (place.kind == MatchPlace::Kind::kPerson) return shares.Of(place.nodes[0]);
  return place.kind == MatchPlace::Kind::kChild ? shares.OfChild(place.nodes)
                                                : shares.OfGrandchild(place.nodes);
}

double WeightOf(const Hypothesis& hypothesis) {
  double weight = 0;
  for (const MatchPlace& place : hypothesis.places) weight += place.weight;
  return weight;
}

}  // namespace

Placement::Placement(const Genealogy& tree, const Evidence& evidence)
    : tree_(tree),
      evidence_(evidence),
      kindred_(tree, evidence.testers, Kindred::Reach::kBloodRelatives) {
  for (const PersonId tester : evidence.testers) {
    testers_.push_back(kindred_.NodeOf(tester));
    above_testers_.push_back(kindred_.graph().GenerationsAbove(testers_.back()));
  }
  hypotheses_ = PromisingHypotheses();
  std::vector<Node> nodes;
  nodes.reserve(hypotheses_.size());
  for (const Hypothesis& hypothesis : hypotheses_)
    nodes.push_back(NodeFor(hypothesis.places.front()));
  const std::vector<Totals> totals = DropGenes(kindred_.graph(), testers_, nodes, kPlacementDraws);
  elsewhere_ = kWeightWithoutDates * LikelihoodElsewhere(evidence.cm);
  double sum = elsewhere_;
  for (size_t at = 0; at < hypotheses_.size(); ++at) {
    Hypothesis& hypothesis = hypotheses_[at];
    sum += hypothesis.probability =
        WeightOf(hypothesis) * std::exp(LogLikelihood(totals[at], evidence.cm));
    std::ranges::transform(totals[at], std::back_inserter(hypothesis.sharing), Sharing::Of);
  }
  elsewhere_ /= sum;
  for (Hypothesis& hypothesis : hypotheses_) hypothesis.probability /= sum;
  std::ranges::stable_sort(hypotheses_, std::greater(), &Hypothesis::probability);
}

// Averages, which take no simulation, group the places and show which groups are worth one.
std::vector<Hypothesis> Placement::PromisingHypotheses() const {
  std::vector<ExpectedShares> shares;
  shares.reserve(testers_.size());
  for (const Node tester : testers_) shares.emplace_back(kindred_.graph(), tester);
  std::map<std::pair<std::vector<int64_t>, bool>, Hypothesis> groups;
  for (MatchPlace& place : PlacesAmong(tree_, kindred_, evidence_.testers, evidence_.born)) {
    std::vector<int64_t> roots;
    double distance = 0, largest = 0;
    for (size_t tester = 0; tester < testers_.size(); ++tester) {
      const double root = RootOfCm(ExpectedShare(shares[tester], place));
      roots.push_back(root < kLeastDistinctRoot ? 0 : std::llround(root));
      largest = std::max(largest, root);
      distance += std::pow((root - std::sqrt(evidence_.cm[tester])) / kSpreadOfRoots, 2);
    }
    if (largest < 0.5) continue;
    Hypothesis& group = groups[{std::move(roots), place.dates_allow == false}];
    group.probability += place.weight * std::pow(1 + distance / 10, -8);
    group.places.push_back(std::move(place));
  }
  std::vector<Hypothesis> promising;
  std::ranges::move(std::views::values(groups), std::back_inserter(promising));
  std::ranges::stable_sort(promising, std::greater(), &Hypothesis::probability);
  promising.resize(std::min(promising.size(), kMaxSimulated));
  for (Hypothesis& hypothesis : promising)
    std::ranges::stable_sort(hypothesis.places, std::greater(), &MatchPlace::weight);
  return promising;
}

Node Placement::NodeFor(const MatchPlace& place) {
  if (place.kind == MatchPlace::Kind::kPerson) return place.nodes[0];
  const Node child = kindred_.graph().Add(place.nodes);
  return place.kind == MatchPlace::Kind::kChild ? child : kindred_.graph().Add({child, kNobody});
}

std::vector<std::optional<Degree>> Placement::DegreesOf(const MatchPlace& place) {
  const Generations above = kindred_.graph().GenerationsAbove(NodeFor(place));
  std::vector<std::optional<Degree>> degrees;
  degrees.reserve(testers_.size());
  for (const Generations& above_tester : above_testers_)
    degrees.push_back(DegreeBetween(above_tester, above));
  return degrees;
}

std::optional<Placement::NextTest> Placement::BestNextTest(
    absl::FunctionRef<bool(PersonId)> can_test) {
  std::vector<std::pair<double, const MatchPlace*>> leaders;
  for (const Hypothesis& hypothesis : hypotheses_ | std::views::take(kLeaders)) {
    if (hypothesis.probability < 0.02) break;
    // With one hypothesis far ahead, what is left to tell apart are its places.
    for (const MatchPlace& place :
         hypothesis.places | std::views::take(hypothesis.probability > 0.9 ? kLeaders : 1))
      leaders.emplace_back(hypothesis.probability, &place);
  }
  std::vector<ExpectedShares> shares;
  shares.reserve(leaders.size());
  for (const auto& [probability, place] : leaders)
    shares.emplace_back(kindred_.graph(), NodeFor(*place));
  std::optional<PersonId> best;
  double widest = 0;
  for (const std::optional<PersonId> person : kindred_.people()) {
    const auto is_the_match = [&](const auto& leader) {
      return leader.second->kind == MatchPlace::Kind::kPerson &&
             leader.second->nodes[0] == kindred_.NodeOf(*person);
    };
    if (!person || !can_test(*person) || std::ranges::count(evidence_.testers, *person) > 0 ||
        std::ranges::any_of(leaders, is_the_match))
      continue;
    const auto root = [&](size_t leader) {
      return RootOfCm(shares[leader].Of(kindred_.NodeOf(*person)));
    };
    double apart = 0;  // Beyond four spreads, a difference tells no more.
    for (size_t one = 0; one < leaders.size(); ++one) {
      for (size_t other = 0; other < one; ++other)
        apart += leaders[one].first * leaders[other].first *
                 std::tanh(std::abs(root(one) - root(other)) / (4 * kSpreadOfRoots));
    }
    if (apart > widest) std::tie(widest, best) = std::pair(apart, person);
  }
  if (!best) return std::nullopt;
  NextTest test{*best};
  for (size_t at = 0; at < leaders.size(); ++at)
    test.expected_cm.emplace_back(leaders[at].second,
                                  kWholeGenomeCm * shares[at].Of(kindred_.NodeOf(*best)));
  return test;
}

}  // namespace gramps_mcp::tree_service::dna
