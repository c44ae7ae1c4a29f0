#include "tree-service/kinship/kin_search.h"

namespace gramps_mcp::tree_service {
namespace {

void ReachParents(const Genealogy& tree, PersonId person, Descent loosest, KinSearch& search) {
  for (const ChildLink& own : tree[person].parent_families) {
    for (const Side side : kSides) {
      const std::optional<PersonId> parent = tree[own.family].parents[side];
      if (!parent || own.descent[side] > loosest) continue;
      search.Reach(person, {KinStep::Kind::kParent, *parent, own.family, own.descent[side]});
    }
  }
}

}  // namespace

KinPath OrphanedSiblings(const Genealogy& tree, PersonId person) {
  KinPath siblings;
  for (const ChildLink& own : tree[person].parent_families) {
    const Family& family = tree[own.family];
    if (family.parents[kFather] || family.parents[kMother]) continue;
    for (const ChildLink& link : family.children) {
      const Descent descent =
          std::max(std::ranges::min(own.descent), std::ranges::min(link.descent));
      if (link.child != person)
        siblings.push_back({KinStep::Kind::kSibling, link.child, own.family, descent});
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

KinSearch KinOf(const Genealogy& tree, PersonId from, size_t limit, std::optional<PersonId> goal) {
  KinSearch search(from);
  search.Run([&](PersonId person) {
    if (search.DistanceOf(person) + 1 >= limit) return false;
    ReachParents(tree, person, Descent::kOther, search);
    for (const KinStep& sibling : OrphanedSiblings(tree, person)) search.Reach(person, sibling);
    for (const FamilyId own : tree[person].families) {
      const Family& family = tree[own];
      if (const std::optional<PersonId> partner = family.PartnerOf(person))
        search.Reach(person, {KinStep::Kind::kPartner, *partner, own});
      for (const ChildLink& link : family.children) {
        search.Reach(person,
                     {KinStep::Kind::kChild, link.child, own, link.descent[family.SideOf(person)]});
      }
    }
    return !goal || !search.Reached(*goal);
  });
  return search;
}

}  // namespace gramps_mcp::tree_service
