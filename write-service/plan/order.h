#pragma once

#include <vector>

#include "write-service/plan/operations.h"

namespace gramps_mcp::write_service {

// The indexes of the operations in the order in which they are written. That is the order given,
// except that a create comes before the first operation that refers to it, and merges come last.
std::vector<int> WritingOrder(const ChangeSet& set);

}  // namespace gramps_mcp::write_service
