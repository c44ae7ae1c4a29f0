#pragma once

#include <vector>

#include "write-service/plan/operations.h"
#include "write-service/plan/planned_operation.h"

namespace gramps_mcp::write_service {

// Fills in each preview's `needs`: the operations without which it cannot be applied.
void AddPrerequisites(const ChangeSet& set, const std::vector<PlannedOperation>& planned,
                      v1::Plan& plan);

}  // namespace gramps_mcp::write_service
