// Who descends from whom by birth, as numbers, with people who are not in the tree among them.
#pragma once

#include <array>
#include <map>
#include <span>
#include <vector>

#include "tree-service/kinship/kin_names.h"

namespace gramps_mcp::tree_service::dna {

using Node = int;
inline constexpr Node kNobody = -1;   // Somebody who is related to none of the others.
using Parents = std::array<Node, 2>;  // By `Side`.
inline constexpr Parents kNoParents = {kNobody, kNobody};

// The fewest generations up to each of somebody's ancestors, and to themselves.
using Generations = std::map<Node, size_t>;

// What the second is to the first by their nearest line, if they have one.
std::optional<Degree> DegreeBetween(const Generations& above_from, const Generations& above_to);

// Parents come before their children.
class LineageGraph {
 public:
  Node Add(const Parents& parents) {
    parents_.push_back(parents);
    return size() - 1;
  }

  int size() const { return static_cast<int>(parents_.size()); }
  const Parents& ParentsOf(Node node) const {
    return node == kNobody ? kNoParents : parents_[node];
  }

  // The chance that a gene of each node and one of `of` are copies of the same. It leaves out that
  // an ancestor's own parents may be related.
  std::vector<double> KinshipsTo(Node of) const;

  Generations GenerationsAbove(Node start) const;

 private:
  std::vector<Parents> parents_;
};

// The share of the genome in which others match one person, on average.
class ExpectedShares {
 public:
  // `graph` must outlive this object.
  ExpectedShares(const LineageGraph& graph, Node person);

  double Of(Node other) const;
  double OfChild(const Parents& parents) const;
  double OfGrandchild(const Parents& grandparents) const;

 private:
  double OnBothSides(const Parents& parents) const;

  const LineageGraph& graph_;
  std::vector<double> to_person_;
  std::array<std::vector<double>, 2> to_parents_;
};

}  // namespace gramps_mcp::tree_service::dna
