#include "tree-service/toolsets/dna/places.h"

#include <cmath>
#include <numbers>

namespace gramps_mcp::tree_service::dna {
namespace {

// Beside an unrecorded child of a couple. Users know most of their own people, and half relations
// are rare.
constexpr double kWeightOfPerson = 0.3;
constexpr double kWeightOfUnknownParent = 0.3;  // And of each of their other children.
constexpr double kWeightOfOtherPartner = 0.1;
constexpr double kWeightOfDeadChild = 0.01;
constexpr double kWeightAgainstDates = 1e-5;

constexpr int kGenerationYears = 30;
constexpr int kYoungestParent = 12, kOldestMother = 55, kOldestFather = 80;
constexpr int kWidestGapToTesters = 100;

// A year of birth, give or take `spread`.
struct YearGuess {
  YearGuess Later(int generations) const {
    return {year + kGenerationYears * generations,
            std::hypot(spread, 9 * std::sqrt(std::abs(generations)))};
  }
  double DensityOf(const YearGuess& other) const {
    const double both = std::hypot(spread, other.spread), off = (year - other.year) / both;
    return std::exp(-off * off / 2) / (both * std::sqrt(2 * std::numbers::pi));
  }

  double year = 0;
  double spread = 0;
};

bool DiedAsChild(const Person& person) {
  return person.born.known() && person.died.known() &&
         SurelyAfter(person.died, person.born) >= -Years(kYoungestParent);
}

class PlaceWeigher {
 public:
  PlaceWeigher(const Genealogy& tree, const Kindred& kindred, std::span<const PersonId> testers,
               std::optional<int> born)
      : tree_(tree), born_(born), years_(kindred.graph().size()) {
    GuessYears(kindred);
    if (born) match_ = {static_cast<double>(*born), 1};
    // Without a year, the match is taken to have lived at the same time as the testers.
    double sum = 0, count = 0;
    for (const PersonId tester : testers) {
      if (const std::optional<YearGuess>& year = years_[kindred.NodeOf(tester)]) {
        sum += year->year;
        ++count;
      }
    }
    if (!born && count > 0) match_ = {sum / count, 35};
  }

  void Weigh(MatchPlace& place) const {
    std::optional<YearGuess> guess;
    for (const Node node : place.nodes) {
      if (node != kNobody) KeepBetter(guess, years_[node], static_cast<int>(place.kind));
    }
    if (born_) place.dates_allow = DatesAllow(place, *born_);
    if (!born_ && guess && match_ && std::abs(guess->year - match_->year) > kWidestGapToTesters)
      place.dates_allow = false;
    if (std::ranges::any_of(place.people, [&](PersonId id) { return DiedAsChild(tree_[id]); })) {
      place.weight *= kWeightOfDeadChild;
      if (place.kind != MatchPlace::Kind::kPerson) place.dates_allow = false;
    }
    const double by_year = guess && match_ ? guess->DensityOf(*match_) + 10 * kWeightAgainstDates
                                           : kWeightWithoutDates;
    place.weight *= place.dates_allow == false ? kWeightAgainstDates : by_year;
  }

 private:
  static void KeepBetter(std::optional<YearGuess>& guess, const std::optional<YearGuess>& relative,
                         int generations) {
    if (relative && (!guess || relative->Later(generations).spread < guess->spread))
      guess = relative->Later(generations);
  }

  void GuessYears(const Kindred& kindred) {
    const LineageGraph& graph = kindred.graph();
    for (Node node = graph.size() - 1; node >= 0; --node) {
      if (const std::optional<PersonId> person = kindred.people()[node];
          person && tree_[*person].born.known()) {
        const DateRange& born = tree_[*person].born;
        years_[node] = {static_cast<double>(YearOf(born.Middle())),
                        born.IsBounded() ? (born.latest - born.earliest) / 1461.0 : 10};
      }
      for (const Node parent : graph.ParentsOf(node)) {
        if (parent != kNobody) KeepBetter(years_[parent], years_[node], -1);
      }
    }
    for (Node node = 0; node < graph.size(); ++node) {
      for (const Node parent : graph.ParentsOf(node)) {
        if (parent != kNobody) KeepBetter(years_[node], years_[parent], 1);
      }
    }
  }

  std::optional<bool> DatesAllow(const MatchPlace& place, int year) const {
    const int first = FirstDayOf(year), last = FirstDayOf(year + 1);
    const int generations = static_cast<int>(place.kind);
    const int between = place.kind == MatchPlace::Kind::kGrandchild ? kOldestFather : 0;
    std::optional<bool> allow;
    for (const PersonId id : place.people) {
      const Person& person = tree_[id];
      if (!person.born.known() && !person.died.known()) continue;
      const int oldest =
          generations == 0 ? 1 : (person.sex == Sex::kFemale ? kOldestMother : kOldestFather);
      const int youngest = generations == 0 ? -1 : generations * kYoungestParent;
      allow = allow != false && last >= person.born.earliest + Years(youngest) &&
              first <= person.born.latest + Years(oldest + between) &&
              first <= person.died.latest + Years(1 + between);
    }
    return allow;
  }

  const Genealogy& tree_;
  const std::optional<int> born_;
  std::optional<YearGuess> match_;
  std::vector<std::optional<YearGuess>> years_;  // By node.
};

}  // namespace

std::vector<MatchPlace> PlacesAmong(const Genealogy& tree, const Kindred& kindred,
                                    std::span<const PersonId> testers, std::optional<int> born) {
  std::vector<MatchPlace> places;
  const auto add_offspring = [&](MatchPlace place) {
    for (const MatchPlace::Kind kind : {MatchPlace::Kind::kChild, MatchPlace::Kind::kGrandchild}) {
      place.kind = kind;
      places.push_back(place);
    }
  };
  absl::flat_hash_set<FamilyId> seen;
  const auto add_family = [&](FamilyId family) {
    if (!seen.insert(family).second) return;
    MatchPlace place{.nodes = kindred.CoupleOf(tree, family), .family = family};
    for (const std::optional<PersonId> parent : tree[family].parents) {
      if (parent) place.people.push_back(*parent);
    }
    add_offspring(place);
  };
  for (const std::optional<PersonId> id : kindred.people()) {
    if (!id) continue;
    const Person& person = tree[*id];
    const Node node = kindred.NodeOf(*id);
    if (std::ranges::count(testers, *id) == 0)
      places.push_back({.people = {*id}, .nodes = {node, kNobody}, .weight = kWeightOfPerson});
    add_offspring(
        {.people = {*id},
         .nodes = person.sex == Sex::kFemale ? Parents{kNobody, node} : Parents{node, kNobody},
         .weight = person.families.empty() ? 1 : kWeightOfOtherPartner});
    std::ranges::for_each(person.families, add_family);
    if (const auto birth = BirthParents::Of(tree, *id); birth && birth->family)
      add_family(*birth->family);
  }
  absl::flat_hash_set<Node> seen_unknown;
  for (const PersonId child : kindred.lacking_parents()) {
    const Parents parents = kindred.graph().ParentsOf(kindred.NodeOf(child));
    const BirthParents birth = BirthParents::Of(tree, child).value_or(BirthParents());
    if (!birth.family) add_offspring({.nodes = parents, .parents_of = child});
    for (const Side side : kSides) {
      if (birth.parents[side] || !seen_unknown.insert(parents[side]).second) continue;
      MatchPlace place{.nodes = {parents[side], kNobody},
                       .parents_of = child,
                       .unknown_side = side,
                       .weight = kWeightOfUnknownParent};
      places.push_back(place);
      if (side == kMother) std::ranges::reverse(place.nodes);
      add_offspring(place);
    }
  }
  const PlaceWeigher weigher(tree, kindred, testers, born);
  for (MatchPlace& place : places) weigher.Weigh(place);
  return places;
}

}  // namespace gramps_mcp::tree_service::dna
