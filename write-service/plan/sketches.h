#pragma once

#include <vector>

#include "write-service/plan/draft.h"
#include "write-service/plan/placeholders.h"
#include "write-service/plan/planned_operation.h"

namespace gramps_mcp::write_service {

// Adds to the plan the first few families that it changes, for the card to draw.
void SketchFamilies(Draft& draft, const std::vector<PlannedOperation>& planned,
                    const Placeholders& placeholders, v1::Plan& plan);

}  // namespace gramps_mcp::write_service
