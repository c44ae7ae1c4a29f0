#include "tree-service/toolsets/research/lineage.h"

namespace gramps_mcp::tree_service::research {

std::vector<LineageRow> NextOfKin(const Genealogy& tree, PersonId person, bool upwards) {
  std::vector<LineageRow> next;
  if (upwards) {
    for (const Side side : kSides) {
      const auto [parent, descent] = tree.ParentOf(person, side);
      if (parent) next.push_back({.person = *parent, .ordinal = side, .descent = descent});
    }
    return next;
  }
  for (const FamilyId family : tree[person].families) {
    const Side side = tree[family].SideOf(person);
    for (const ChildLink& link : tree[family].children) {
      if (std::ranges::count(next, link.child, &LineageRow::person) > 0) continue;
      next.push_back({.person = link.child,
                      .ordinal = static_cast<int>(next.size()) + 1,
                      .family = family,
                      .descent = link.descent[side]});
    }
  }
  return next;
}

std::vector<LineageRow> WalkLineage(const Genealogy& tree, PersonId person, bool upwards,
                                    int generations) {
  using End = LineageRow::End;
  std::vector<LineageRow> rows = {{person}};
  absl::flat_hash_map<PersonId, int> first_rows = {{person, 0}};
  for (int at = 0; at < std::ssize(rows); ++at) {
    if (rows[at].same_as) continue;
    std::vector<LineageRow> next = NextOfKin(tree, rows[at].person, upwards);
    if (next.empty() || rows[at].generation == generations) {
      rows[at].end = next.empty() ? End::kNobodyKnown : End::kLimit;
      continue;
    }
    const std::optional<PersonId> loop = tree[rows[at].person].loop;
    for (LineageRow& row : next) {
      row.generation = rows[at].generation + 1;
      row.from = at;
      const auto [first, fresh] = first_rows.emplace(row.person, static_cast<int>(rows.size()));
      if (!fresh) row.same_as = first->second;
      if (!fresh && loop && tree[row.person].loop == loop) row.end = End::kLoop;
      rows.push_back(row);
    }
  }
  return rows;
}

}  // namespace gramps_mcp::tree_service::research
