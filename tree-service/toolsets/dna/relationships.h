#pragma once

#include "tree-service/dna/gene_drop.h"

namespace gramps_mcp::tree_service::dna {

// Relationships that share as much on average.
struct FittingRelationships {
  std::vector<std::string> names;
  Sharing sharing;
  double probability = 0;  // If all such groups were equally common.
};

// For a total alone, without a tree. The likeliest first.
std::vector<FittingRelationships> RelationshipsThatFit(double cm);

}  // namespace gramps_mcp::tree_service::dna
