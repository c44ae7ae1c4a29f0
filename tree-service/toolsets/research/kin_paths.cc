#include "tree-service/toolsets/research/kin_paths.h"

namespace gramps_mcp::tree_service::research {
namespace {

using StepKind = KinStep::Kind;

// A breadth-first search that remembers how it came to each person.
class KinSearch {
 public:
  explicit KinSearch(int start) : order_{start}, arrivals_{{start, {}}} {}

  // `expand` is given each person reached, nearest first, and returns whether to go on.
  template <typename Expand>
  void Run(const Expand& expand) {
    for (size_t at = 0; at < order_.size() && expand(order_[at]);) ++at;
  }

  void Reach(int from, const KinStep& step) {
    if (step.person == kNone || Reached(step.person)) return;
    const Arrival arrival{from, step, DistanceOf(from) + 1};
    arrivals_.emplace(step.person, arrival);
    order_.push_back(step.person);
  }

  bool Reached(int person) const { return arrivals_.contains(person); }
  size_t DistanceOf(int person) const { return arrivals_.at(person).distance; }
  const std::vector<int>& order() const { return order_; }

  KinPath PathTo(int person) const {
    KinPath path;
    for (; person != order_.front(); person = arrivals_.at(person).from)
      path.push_back(arrivals_.at(person).step);
    std::ranges::reverse(path);
    return path;
  }

 private:
  struct Arrival {
    int from;
    KinStep step;
    size_t distance;
  };

  std::vector<int> order_;
  absl::flat_hash_map<int, Arrival> arrivals_;
};

void ReachParents(const Genealogy& tree, int person, Descent loosest, KinSearch& search) {
  for (const Genealogy::ChildLink& home : tree.people()[person].parent_families) {
    for (const int side : {0, 1}) {
      if (home.descent[side] > loosest) continue;
      search.Reach(person, {StepKind::kParent, tree.families()[home.family].parents[side],
                            home.family, home.descent[side]});
    }
  }
}

// Children of a family without parents are linked only to each other.
KinPath OrphanedSiblings(const Genealogy& tree, int person) {
  KinPath siblings;
  for (const Genealogy::ChildLink& home : tree.people()[person].parent_families) {
    const Genealogy::Family& family = tree.families()[home.family];
    if (family.parents != std::array{kNone, kNone}) continue;
    for (const Genealogy::ChildLink& link : family.children) {
      const Descent descent =
          std::max(std::ranges::min(home.descent), std::ranges::min(link.descent));
      if (link.child != person)
        siblings.push_back({StepKind::kSibling, link.child, home.family, descent});
    }
  }
  return siblings;
}

KinSearch AncestorsOf(const Genealogy& tree, int person, Descent loosest) {
  KinSearch search(person);
  search.Run([&](int reached) {
    ReachParents(tree, reached, loosest, search);
    return true;
  });
  return search;
}

}  // namespace

std::optional<KinPath> PathThroughAncestor(const Genealogy& tree, int from, int to,
                                           Descent loosest) {
  const KinSearch ours = AncestorsOf(tree, from, loosest);
  const KinSearch theirs = AncestorsOf(tree, to, loosest);
  std::pair<size_t, bool> shortest = {SIZE_MAX, true};  // Its length, and whether it is only half.
  int our_top = kNone;
  std::optional<KinStep> across;
  for (const int top : ours.order()) {
    const auto consider = [&](size_t length, bool half, std::optional<KinStep> step) {
      if (std::pair(length, half) >= shortest) return;
      shortest = {length, half};
      our_top = top;
      across = step;
    };
    if (theirs.Reached(top)) consider(ours.DistanceOf(top) + theirs.DistanceOf(top), false, {});
    for (const KinStep& step : OrphanedSiblings(tree, top)) {
      if (step.descent > loosest || !theirs.Reached(step.person)) continue;
      consider(ours.DistanceOf(top) + 2 + theirs.DistanceOf(step.person), false, step);
    }
  }
  if (our_top == kNone) return std::nullopt;
  KinPath path = ours.PathTo(our_top);
  if (across) path.push_back(*across);
  std::ranges::copy(ReversedPath(theirs.PathTo(across ? across->person : our_top), to),
                    std::back_inserter(path));
  return path;
}

std::optional<KinPath> PathThroughAnyone(const Genealogy& tree, int from, int to, size_t limit) {
  KinSearch search(from);
  search.Run([&](int person) {
    if (search.DistanceOf(person) + 1 >= limit) return false;
    ReachParents(tree, person, Descent::kOther, search);
    for (const KinStep& sibling : OrphanedSiblings(tree, person)) search.Reach(person, sibling);
    for (const int own : tree.people()[person].families) {
      const Genealogy::Family& family = tree.families()[own];
      search.Reach(person, {StepKind::kPartner, family.PartnerOf(person), own});
      for (const Genealogy::ChildLink& link : family.children) {
        search.Reach(person, {StepKind::kChild, link.child, own,
                              link.descent[family.parents[0] == person ? 0 : 1]});
      }
    }
    return !search.Reached(to);
  });
  return search.Reached(to) ? std::optional(search.PathTo(to)) : std::nullopt;
}

KinPath ReversedPath(const KinPath& path, int from) {
  KinPath reversed(path.rbegin(), path.rend());
  for (size_t at = 0; at < reversed.size(); ++at) {
    KinStep& step = reversed[at];
    step.person = at + 1 < reversed.size() ? reversed[at + 1].person : from;
    if (step.kind <= StepKind::kChild)
      step.kind = step.kind == StepKind::kParent ? StepKind::kChild : StepKind::kParent;
  }
  return reversed;
}

}  // namespace gramps_mcp::tree_service::research
