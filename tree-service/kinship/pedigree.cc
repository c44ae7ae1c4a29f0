#include "tree-service/kinship/pedigree.h"

#include <cmath>

namespace gramps_mcp::tree_service {
namespace {

// The share of the genes of `start` that comes from each node.
std::vector<double> SharesAbove(const Pedigree& pedigree, size_t start) {
  const std::vector<Pedigree::Node>& nodes = pedigree.nodes();
  std::vector<double> shares(nodes.size());
  shares[start] = 1;
  for (size_t at = start; at < nodes.size(); ++at) {
    if (shares[at] == 0) continue;
    for (const size_t above : nodes[at].above)
      shares[above] += nodes[at].person ? shares[at] : shares[at] / 2;
  }
  return shares;
}

}  // namespace

std::optional<BirthParents> BirthParents::Of(const Genealogy& tree, PersonId child) {
  BirthParents couple;
  for (const Side side : kSides) {
    const auto [parent, descent] = tree.ParentOf(child, side);
    const bool loops = parent && tree[child].loop && tree[child].loop == tree[*parent].loop;
    if (descent <= Descent::kUnknown && !loops) couple.parents[side] = parent;
  }
  if (couple.parents[kFather] == couple.parents[kMother]) couple.parents[kMother].reset();
  if (couple.parents[kFather] && couple.parents[kMother]) return couple;
  for (const ChildLink& link : tree[child].parent_families) {
    if (tree[link.family].parents != couple.parents ||
        std::ranges::min(link.descent) > Descent::kUnknown)
      continue;
    couple.family = link.family;
    return couple;
  }
  return couple.parents[kFather] || couple.parents[kMother] ? std::optional(couple) : std::nullopt;
}

Pedigree::Pedigree(const Genealogy& tree, std::span<const PersonId> people) {
  const auto add = [&](PersonId person) {
    const auto [known, is_new] = people_.try_emplace(person, nodes_.size());
    if (is_new) nodes_.push_back({person});
    return known->second;
  };
  for (const PersonId person : people) add(person);
  absl::flat_hash_map<BirthParents, size_t> couples;
  for (size_t at = 0; at < nodes_.size(); ++at) {
    const std::optional<PersonId> person = nodes_[at].person;
    const std::optional<BirthParents> couple =
        person ? BirthParents::Of(tree, *person) : std::nullopt;
    if (!couple) continue;
    // A step-parent stands where the unknown parent would, and says nothing about who that was.
    const bool is_shared = couple->family || (couple->parents[kFather] && couple->parents[kMother]);
    const size_t index =
        is_shared ? couples.try_emplace(*couple, nodes_.size()).first->second : nodes_.size();
    nodes_[at].above = {index};
    if (index < nodes_.size()) continue;
    nodes_.emplace_back();
    for (const std::optional<PersonId> parent : couple->parents) {
      if (!parent) continue;
      const size_t above = add(*parent);
      nodes_[index].above.push_back(above);
    }
  }
  SortUpwards();
}

void Pedigree::SortUpwards() {
  std::vector<size_t> waiting_for(nodes_.size()), order, position(nodes_.size());
  for (const Node& node : nodes_) {
    for (const size_t above : node.above) ++waiting_for[above];
  }
  for (size_t at = 0; at < nodes_.size(); ++at) {
    if (waiting_for[at] == 0) order.push_back(at);
  }
  for (size_t at = 0; at < order.size(); ++at) {
    position[order[at]] = at;
    for (const size_t above : nodes_[order[at]].above) {
      if (--waiting_for[above] == 0) order.push_back(above);
    }
  }
  std::vector<Node> sorted;
  for (const size_t at : order) {
    for (size_t& above : sorted.emplace_back(std::move(nodes_[at])).above) above = position[above];
  }
  nodes_ = std::move(sorted);
  for (auto& [person, index] : people_) index = position[index];
}

// The method of Meuwissen and Luo (1992). What two people share is the sum, over their ancestors,
// of both their shares in each times the variance that arose in that ancestor.
double CoefficientOfRelationship(const Pedigree& pedigree, PersonId one, PersonId other) {
  const std::vector<Pedigree::Node>& nodes = pedigree.nodes();
  std::vector<double> variance(nodes.size()), inbreeding(nodes.size());
  const auto shared = [&](size_t a, size_t b) {
    const std::vector<double> ours = SharesAbove(pedigree, a), theirs = SharesAbove(pedigree, b);
    double sum = 0;
    for (size_t at = std::max(a, b); at < nodes.size(); ++at)
      sum += ours[at] * theirs[at] * variance[at];
    return sum;
  };
  for (size_t at = nodes.size(); at-- > 0;) {
    const auto& [person, above] = nodes[at];
    if (!person) {
      inbreeding[at] =
          above.size() == 2 ? shared(above[0], above[1]) / 2 : 0;  // Of their children.
      continue;
    }
    variance[at] = 1;
    if (above.empty()) continue;
    inbreeding[at] = inbreeding[above[0]];
    for (const size_t parent : nodes[above[0]].above) variance[at] -= (1 + inbreeding[parent]) / 4;
  }
  const size_t a = pedigree.IndexOf(one), b = pedigree.IndexOf(other);
  return shared(a, b) / std::sqrt((1 + inbreeding[a]) * (1 + inbreeding[b]));
}

}  // namespace gramps_mcp::tree_service
