#include "tree-service/toolsets/research/kin_paths.h"

#include "absl/algorithm/container.h"

namespace gramps_mcp::tree_service::research {
namespace {

using StepKind = KinStep::Kind;

// A breadth-first search that remembers how it came to each person.
class KinSearch {
 public:
  explicit KinSearch(PersonId start) : order_{start}, arrivals_{{start, {}}} {}

  // `expand` is given each person reached, nearest first, and returns whether to go on.
  template <typename Expand>
  void Run(const Expand& expand) {
    for (size_t at = 0; at < order_.size() && expand(order_[at]);) ++at;
  }

  void Reach(PersonId from, const KinStep& step) {
    if (Reached(step.person)) return;
    const Arrival arrival{from, step, DistanceOf(from) + 1};
    arrivals_.emplace(step.person, arrival);
    order_.push_back(step.person);
  }

  bool Reached(PersonId person) const { return arrivals_.contains(person); }
  size_t DistanceOf(PersonId person) const { return arrivals_.at(person).distance; }
  const std::vector<PersonId>& order() const { return order_; }

  KinPath PathTo(PersonId person) const {
    KinPath path;
    for (; person != order_.front(); person = arrivals_.at(person).from)
      path.push_back(arrivals_.at(person).step);
    std::ranges::reverse(path);
    return path;
  }

 private:
  struct Arrival {
    PersonId from;
    KinStep step;
    size_t distance;
  };

  std::vector<PersonId> order_;
  absl::flat_hash_map<PersonId, Arrival> arrivals_;
};

void ReachParents(const Genealogy& tree, PersonId person, Descent loosest, KinSearch& search) {
  for (const ChildLink& own : tree[person].parent_families) {
    for (const Side side : kSides) {
      const std::optional<PersonId> parent = tree[own.family].parents[side];
      if (!parent || own.descent[side] > loosest) continue;
      search.Reach(person, {StepKind::kParent, *parent, own.family, own.descent[side]});
    }
  }
}

// Children of a family without parents are linked only to each other.
KinPath OrphanedSiblings(const Genealogy& tree, PersonId person) {
  KinPath siblings;
  for (const ChildLink& own : tree[person].parent_families) {
    const Family& family = tree[own.family];
    if (family.parents[kFather] || family.parents[kMother]) continue;
    for (const ChildLink& link : family.children) {
      const Descent descent =
          std::max(std::ranges::min(own.descent), std::ranges::min(link.descent));
      if (link.child != person)
        siblings.push_back({StepKind::kSibling, link.child, own.family, descent});
    }
  }
  return siblings;
}

KinSearch AncestorsOf(const Genealogy& tree, PersonId person, Descent loosest) {
  KinSearch search(person);
  search.Run([&](PersonId reached) {
    ReachParents(tree, reached, loosest, search);
    return true;
  });
  return search;
}

// Every way up from a person, by birth. The first is the empty one.
std::vector<KinPath> AscentsFrom(const Genealogy& tree, PersonId person) {
  constexpr size_t kCloseGenerations = 5;  // Those of fourth cousins.
  constexpr size_t kMaxAscents = 256;      // Somebody may have several sets of birth parents.
  std::vector<KinPath> ascents(1);
  for (size_t at = 0; at < ascents.size() && ascents.size() < kMaxAscents; ++at) {
    if (ascents[at].size() == kCloseGenerations) break;
    const PersonId child = ascents[at].empty() ? person : ascents[at].back().person;
    absl::InlinedVector<PersonId, 2> parents;
    for (const ChildLink& own : tree[child].parent_families) {
      for (const Side side : kSides) {
        const std::optional<PersonId> parent = tree[own.family].parents[side];
        if (!parent || own.descent[side] > Descent::kUnknown || tree[*parent].loop ||
            absl::c_contains(parents, *parent))
          continue;
        parents.push_back(*parent);
        KinPath longer = ascents[at];
        longer.push_back({StepKind::kParent, *parent, own.family, own.descent[side]});
        ascents.push_back(std::move(longer));
      }
    }
  }
  return ascents;
}

}  // namespace

std::vector<KinLine> CloseLines(const Genealogy& tree, PersonId from, PersonId to) {
  const std::vector<KinPath> theirs = AscentsFrom(tree, to);
  std::vector<KinLine> lines;
  std::map<std::vector<uint32_t>, size_t> by_descendants;  // A couple makes one line.
  for (const KinPath& up : AscentsFrom(tree, from)) {
    const PersonId top = up.empty() ? from : up.back().person;
    for (const KinPath& other : theirs) {
      if ((other.empty() ? to : other.back().person) != top) continue;
      KinPath path = up;
      absl::c_copy(ReversedPath(other, to), std::back_inserter(path));
      std::vector<uint32_t> below = {static_cast<uint32_t>(up.size())};
      absl::flat_hash_set<PersonId> people = {from};
      for (const KinStep& step : path) {
        people.insert(step.person);
        if (step.person != top) below.push_back(step.person.slot);
      }
      if (path.empty() || people.size() <= path.size())
        continue;  // The two ways meet further down.
      const auto [known, is_new] = by_descendants.try_emplace(std::move(below), lines.size());
      if (is_new) lines.push_back({std::move(path)});
      lines[known->second].ancestors.push_back(top);
    }
  }
  std::ranges::stable_sort(lines, {}, [](const KinLine& line) { return line.path.size(); });
  return lines;
}

std::optional<KinPath> PathThroughAncestor(const Genealogy& tree, PersonId from, PersonId to,
                                           Descent loosest) {
  const KinSearch ours = AncestorsOf(tree, from, loosest);
  const KinSearch theirs = AncestorsOf(tree, to, loosest);
  size_t shortest = SIZE_MAX;
  std::optional<PersonId> our_top;
  std::optional<KinStep> across;
  for (const PersonId top : ours.order()) {
    const auto consider = [&](size_t length, std::optional<KinStep> step) {
      if (length >= shortest) return;
      shortest = length;
      our_top = top;
      across = step;
    };
    if (theirs.Reached(top)) consider(ours.DistanceOf(top) + theirs.DistanceOf(top), {});
    for (const KinStep& step : OrphanedSiblings(tree, top)) {
      if (step.descent > loosest || !theirs.Reached(step.person)) continue;
      consider(ours.DistanceOf(top) + 2 + theirs.DistanceOf(step.person), step);
    }
  }
  if (!our_top) return std::nullopt;
  KinPath path = ours.PathTo(*our_top);
  if (across) path.push_back(*across);
  std::ranges::copy(ReversedPath(theirs.PathTo(across ? across->person : *our_top), to),
                    std::back_inserter(path));
  return path;
}

std::optional<KinPath> PathThroughAnyone(const Genealogy& tree, PersonId from, PersonId to,
                                         size_t limit) {
  KinSearch search(from);
  search.Run([&](PersonId person) {
    if (search.DistanceOf(person) + 1 >= limit) return false;
    ReachParents(tree, person, Descent::kOther, search);
    for (const KinStep& sibling : OrphanedSiblings(tree, person)) search.Reach(person, sibling);
    for (const FamilyId own : tree[person].families) {
      const Family& family = tree[own];
      if (const std::optional<PersonId> partner = family.PartnerOf(person))
        search.Reach(person, {StepKind::kPartner, *partner, own});
      for (const ChildLink& link : family.children) {
        search.Reach(person,
                     {StepKind::kChild, link.child, own, link.descent[family.SideOf(person)]});
      }
    }
    return !search.Reached(to);
  });
  return search.Reached(to) ? std::optional(search.PathTo(to)) : std::nullopt;
}

KinPath ReversedPath(const KinPath& path, PersonId from) {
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
