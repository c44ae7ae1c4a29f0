#include "tree-service/toolsets/research/checks/finding.h"

#include "tree-service/toolsets/research/lineage.h"

namespace gramps_mcp::tree_service::research {

Scope::Scope(const Genealogy& tree, PersonId person, bool upwards, int generations)
    : generations_(tree.people().slots()) {
  for (const LineageRow& row : WalkLineage(tree, person, upwards, generations)) {
    if (!row.same_as) generations_[row.person] = row.generation;
  }
}

}  // namespace gramps_mcp::tree_service::research
