#pragma once

#include "write-service/plan/draft.h"
#include "write-service/plan/planned_operation.h"

namespace gramps_mcp::write_service {

// Fills in `plan.scans`.
void ListScans(Draft& draft, const std::vector<PlannedOperation>& planned, v1::Plan& plan);

}  // namespace gramps_mcp::write_service
