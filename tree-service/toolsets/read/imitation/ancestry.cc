#include "tree-service/toolsets/read/imitation/ancestry.h"

#include <deque>
#include <set>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"

namespace gramps_mcp::tree_service::read {
namespace {

constexpr size_t kMaxLines = 5000;
constexpr size_t kMaxMeetings = 2000;

// One line of descent, followed up from a person to one of their ancestors.
struct Line {
  bool EndsAcross() const { return path.ends_with('s'); }

  bool Passes(std::string_view person) const {
    const Line* line = this;
    while (line != nullptr && line->ancestor != person) line = line->below;
    return line != nullptr;
  }

  std::string path;
  std::string_view ancestor;
  std::vector<const Record*> families = {nullptr};  // Those of its last step, if that leads up.
  const Line* below = nullptr;
};

struct Lines {
  std::deque<Line> all;
  std::vector<std::string_view> ancestors;  // As a depth-first search meets them.
  std::map<std::string_view, std::vector<const Line*>> by_ancestor;
};

struct Meeting {
  size_t Distance() const { return first->path.size() + second->path.size(); }

  const Line* first;
  const Line* second;
};

// The lines that are one step longer than `line`. A parent's first family decides the letter.
std::vector<Line> StepsFrom(const Line& line, const std::vector<ParentFamily>& parent_families,
                            bool across) {
  std::vector<Line> siblings, parents;
  for (const ParentFamily& parent_family : parent_families) {
    for (size_t side = 0; side < 2; ++side) {
      const auto& [parent, relation] = parent_family.parents[side];
      if (parent.empty()) continue;
      if (const auto known = std::ranges::find(parents, parent, &Line::ancestor);
          known != parents.end()) {
        known->families.push_back(parent_family.family);
      } else {
        const char letter = (relation == "Birth" ? "fm" : "FM")[side];
        parents.push_back({line.path + letter, parent, {parent_family.family}, &line});
      }
    }
    if (!across || !parent_family.parents[0].handle.empty() ||
        !parent_family.parents[1].handle.empty())
      continue;
    for (const auto child : parent_family.family->as<model::Family>().children()) {
      const std::string_view sibling = child.ref();
      if (sibling != line.ancestor)
        siblings.push_back({line.path + 's', sibling, {nullptr}, &line});
    }
  }
  std::ranges::move(parents, std::back_inserter(siblings));
  return siblings;
}

// Goes no further than the ancestors of `stop_at`, which may be null.
std::optional<Lines> LinesUp(const Snapshot& tree, const Record& start, size_t depth, bool across,
                             const Lines* stop_at) {
  Lines lines;
  std::vector<const Line*> open = {&lines.all.emplace_back(Line{.ancestor = start.handle()})};
  while (!open.empty()) {
    const Line& line = *open.back();
    open.pop_back();
    const SharedRecord& ancestor = tree.Find(model::RecordType::kPerson, line.ancestor);
    if (!ancestor) return std::nullopt;
    if (!lines.by_ancestor.contains(line.ancestor)) lines.ancestors.push_back(line.ancestor);
    lines.by_ancestor[line.ancestor].push_back(&line);
    if (line.EndsAcross() || (stop_at != nullptr && stop_at->by_ancestor.contains(line.ancestor)))
      continue;
    const std::optional<std::vector<ParentFamily>> parent_families =
        ParentFamiliesOf(tree, *ancestor);
    if (!parent_families) return std::nullopt;
    std::vector<Line> steps = StepsFrom(line, *parent_families, across);
    for (Line& step : std::views::reverse(steps)) {
      if (!step.EndsAcross() && step.path.size() >= depth) continue;
      if (line.Passes(step.ancestor) || lines.all.size() >= kMaxLines) return std::nullopt;
      open.push_back(&lines.all.emplace_back(std::move(step)));
    }
  }
  return lines;
}

// Where one line's letters begin another's to the same person, Gramps leaves out some ancestors.
bool HasNestedPaths(const Lines& lines) {
  return absl::c_any_of(lines.by_ancestor, [](const auto& ancestor) {
    std::vector<std::string_view> paths;
    paths.reserve(ancestor.second.size());
    for (const Line* line : ancestor.second) paths.emplace_back(line->path);
    std::ranges::sort(paths);
    return std::ranges::adjacent_find(paths, [](auto shorter, auto longer) {
             return longer.starts_with(shorter);
           }) != paths.end();
  });
}

// The pairs of lines with one ancestor, nearest first, but none that only extends another.
std::optional<std::vector<Meeting>> MeetingsOf(const Lines& first, const Lines& second) {
  std::vector<Meeting> found;
  for (const std::string_view ancestor : second.ancestors) {
    if (!first.by_ancestor.contains(ancestor)) continue;
    for (const Line* one : first.by_ancestor.at(ancestor)) {
      for (const Line* other : second.by_ancestor.at(ancestor)) found.push_back({one, other});
      if (found.size() > kMaxMeetings) return std::nullopt;
    }
  }
  std::ranges::stable_sort(found, {}, &Meeting::Distance);
  std::vector<Meeting> kept;
  for (const Meeting& meeting : found) {
    const auto is_extended = [&](const Meeting& nearer) {
      return meeting.first->path.starts_with(nearer.first->path) &&
             meeting.second->path.starts_with(nearer.second->path);
    };
    if (absl::c_none_of(kept, is_extended)) kept.push_back(meeting);
  }
  return kept;
}

std::string_view WithoutLastStep(std::string_view path) { return path.substr(0, path.size() - 1); }

void LeadToCouple(std::string& path, std::string_view partners_path) {
  path.back() = "Aha"[(absl::ascii_islower(path.back()) ? 1 : 0) +
                      (absl::ascii_islower(partners_path.back()) ? 1 : 0)];
}

// Gives a kinship for each meeting and pair of last families. Two that lead to the two parents of
// the same families become one that leads to the couple.
std::vector<Kinship> JoinCouples(const std::vector<Meeting>& meetings) {
  std::vector<Kinship> kinships;
  std::map<std::tuple<std::string_view, const Record*, std::string_view, const Record*>, size_t>
      single;
  for (const auto& [first, second] : meetings) {
    if (first->EndsAcross()) {
      kinships.push_back({first->path, second->path + 's'});
      continue;
    }
    for (const Record* one : first->families) {
      for (const Record* other : second->families) {
        const auto [partner, alone] = single.try_emplace(
            {WithoutLastStep(first->path), one, WithoutLastStep(second->path), other},
            kinships.size());
        if (alone || one == nullptr || other == nullptr) {
          kinships.push_back({first->path, second->path, {first->ancestor}});
          continue;
        }
        Kinship& couple = kinships[partner->second];
        LeadToCouple(couple.up, first->path);
        LeadToCouple(couple.down, second->path);
        couple.ancestors.push_back(first->ancestor);
        single.erase(partner);
      }
    }
  }
  std::vector<Kinship> distinct;
  for (Kinship& kinship : kinships) {
    if (!absl::c_contains(distinct, kinship)) distinct.push_back(std::move(kinship));
  }
  return distinct;
}

}  // namespace

bool Kinship::IsByBirth() const { return absl::c_all_of(up + down, absl::ascii_islower); }

std::optional<std::vector<ParentFamily>> ParentFamiliesOf(const Snapshot& tree,
                                                          const Record& person) {
  std::vector<ParentFamily> parent_families;
  for (const std::string_view handle : person.as<model::Person>().parent_families()) {
    const SharedRecord& family = tree.Find(model::RecordType::kFamily, handle);
    if (!family || !family->exact()) return std::nullopt;
    const size_t before = parent_families.size();
    const auto fields = family->as<model::Family>();
    for (const auto child : fields.children()) {
      if (child.ref() != person.handle()) continue;
      parent_families.push_back({family.get(),
                                 {{{fields.father(), child.father_relation()},
                                   {fields.mother(), child.mother_relation()}}}});
    }
    if (parent_families.size() != before + 1) return std::nullopt;
  }
  return parent_families;
}

std::optional<std::vector<Kinship>> FindKinships(const Snapshot& tree, const Record& first,
                                                 const Record& second, size_t depth) {
  const std::optional<Lines> ones = LinesUp(tree, first, depth, /*across=*/true, nullptr);
  if (!ones || HasNestedPaths(*ones)) return std::nullopt;
  // Unless an ancestor repeats, whatever lies beyond a common one only extends that meeting.
  const bool repeats = ones->all.size() > ones->ancestors.size();
  const std::optional<Lines> others =
      LinesUp(tree, second, depth, /*across=*/false, repeats ? nullptr : &*ones);
  const auto meetings = others ? MeetingsOf(*ones, *others) : std::nullopt;
  if (!meetings) return std::nullopt;
  if (!tree.dialect().orders_all_kinships) {
    std::set<std::string_view> ancestors;
    for (const Meeting& meeting : *meetings) {
      if (!ancestors.insert(meeting.first->ancestor).second) return std::nullopt;
    }
  }
  return JoinCouples(*meetings);
}

}  // namespace gramps_mcp::tree_service::read
