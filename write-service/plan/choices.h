// What the user may leave out of a set, and what they may fix in it.
#pragma once

#include <vector>

#include "write-service/plan/operations.h"
#include "write-service/plan/planned.h"

namespace gramps_mcp::write_service {

// Fills in the `needs` and `editables` of the plan's previews.
void AddChoices(const ChangeSet& set, const std::vector<Planned>& planned, v1::Plan& plan);

}  // namespace gramps_mcp::write_service
