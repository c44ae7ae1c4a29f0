#include "tree-service/kinship/common_lines.h"

#include "absl/numeric/int128.h"

namespace gramps_mcp::tree_service {
namespace {

// Sums may wrap around, and their differences are right all the same.
using PathCount = absl::uint128;

// How many paths lead to a node, by their length in generations.
struct PathsByLength {
  bool empty() const { return counts.empty(); }

  void Add(const PathsByLength& more, size_t longer_by) {
    const size_t start = more.shortest + longer_by;
    if (empty()) shortest = start;
    if (start < shortest) counts.insert(counts.begin(), std::exchange(shortest, start) - start, 0);
    counts.resize(std::max(counts.size(), start - shortest + more.counts.size()));
    for (size_t at = 0; at < more.counts.size(); ++at)
      counts[start - shortest + at] += more.counts[at];
  }

  size_t shortest = 0;
  absl::InlinedVector<PathCount, 1> counts;
};

// Calls `visit` with each node that `start` leads up to, itself included, and the paths there.
template <typename Visit>
void WalkUp(const Pedigree& pedigree, size_t start, const Visit& visit) {
  std::map<size_t, PathsByLength> pending = {{start, {0, {1}}}};
  while (!pending.empty()) {
    const auto next = pending.extract(pending.begin());
    const Pedigree::Node& node = pedigree.nodes()[next.key()];
    for (const size_t above : node.above) pending[above].Add(next.mapped(), node.person ? 1 : 0);
    visit(next.key(), next.mapped());
  }
}

// How many pairs of paths, one from each person, lead to a node, by their two lengths.
class PathPairs {
 public:
  PathPairs() = default;
  PathPairs(const PathsByLength& ours, const PathsByLength& theirs)
      : up_(ours.shortest), down_(theirs.shortest), width_(theirs.counts.size()) {
    for (const PathCount one : ours.counts) {
      for (const PathCount other : theirs.counts) counts_.push_back(one * other);
    }
  }

  struct Entry {
    size_t up;
    size_t down;
    PathCount count;
  };

  // Those that are not zero, in the order of `up`.
  std::vector<Entry> Entries() const {
    std::vector<Entry> entries;
    for (size_t at = 0; at < counts_.size(); ++at) {
      if (counts_[at] != 0)
        entries.push_back({up_ + at / width_, down_ + at % width_, counts_[at]});
    }
    return entries;
  }

  // Takes out the pairs that `met` at a lower node, and each went on from there by one of `onward`.
  void Remove(const std::vector<Entry>& met, const PathsByLength& onward) {
    absl::InlinedVector<PathCount, 16> row(width_);
    for (auto entry = met.begin(); entry != met.end();) {
      const size_t up = entry->up;
      std::ranges::fill(row, 0);
      for (; entry != met.end() && entry->up == up; ++entry) {
        for (size_t at = entry->down + onward.shortest - down_;
             const PathCount count : onward.counts)
          row[at++] += entry->count * count;
      }
      for (size_t at = (up + onward.shortest - up_) * width_;
           const PathCount count : onward.counts) {
        for (const PathCount theirs : row) counts_[at++] -= theirs * count;
      }
    }
  }

 private:
  size_t up_ = 0;
  size_t down_ = 0;
  size_t width_ = 0;
  std::vector<PathCount> counts_;
};

// Only where the other parents are known can it be told that they differ.
std::vector<bool> HasUnknownPartner(const Pedigree& pedigree) {
  std::vector<bool> has(pedigree.nodes().size());
  for (const Pedigree::Node& node : pedigree.nodes()) {
    if (!node.person && node.above.size() == 1) has[node.above[0]] = true;
  }
  return has;
}

}  // namespace

// Any two paths to a node meet first at exactly one node. So those that meet first here are all
// pairs, less those that have met further down.
absl::StatusOr<std::vector<CommonLine>> CommonLines(const Pedigree& pedigree, PersonId from,
                                                    PersonId to, const Deadline& deadline) {
  const std::vector<Pedigree::Node>& nodes = pedigree.nodes();
  std::vector<PathsByLength> ours(nodes.size());
  std::vector<PathPairs> pairs(nodes.size());
  WalkUp(pedigree, pedigree.IndexOf(from),
         [&](size_t node, const PathsByLength& paths) { ours[node] = paths; });
  WalkUp(pedigree, pedigree.IndexOf(to),
         [&](size_t node, const PathsByLength& paths) { pairs[node] = {ours[node], paths}; });

  const std::vector<bool> has_unknown_partner = HasUnknownPartner(pedigree);
  std::vector<CommonLine> lines;
  for (size_t at = 0; at < nodes.size(); ++at) {
    const std::vector<PathPairs::Entry> met = pairs[at].Entries();
    if (met.empty()) continue;
    RETURN_IF_ERROR(deadline.Check());
    WalkUp(pedigree, at,
           [&](size_t node, const PathsByLength& onward) { pairs[node].Remove(met, onward); });
    const auto& [person, above] = nodes[at];
    CommonLine line{.lacks_parent = !person && above.size() < 2};
    for (const size_t top : person ? decltype(above){at} : above)
      line.ancestors.push_back(*nodes[top].person);
    for (const auto& [up, down, count] : met) {
      line.degree = {up, down, person && up > 0 && down > 0 && !has_unknown_partner[at]};
      line.paths = static_cast<double>(count);
      lines.push_back(line);
    }
  }
  std::ranges::stable_sort(lines, {}, [](const CommonLine& line) {
    return std::pair(line.degree.up + line.degree.down, line.degree.half);
  });
  return lines;
}

}  // namespace gramps_mcp::tree_service
