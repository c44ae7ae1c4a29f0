#include "tree-service/kinship/kin_paths.h"

#include "absl/algorithm/container.h"
#include "tree-service/kinship/kin_search.h"

namespace gramps_mcp::tree_service {
namespace {

using StepKind = KinStep::Kind;

// Every way up from a person, by birth. The first is the empty one.
std::vector<KinPath> AscentsFrom(const Genealogy& tree, PersonId person) {
  constexpr size_t kMaxAscents = 256;  // Somebody may have several sets of birth parents.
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
  const KinSearch search = KinOf(tree, from, limit, to);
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

}  // namespace gramps_mcp::tree_service
