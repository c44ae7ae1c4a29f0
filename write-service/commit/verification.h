// Finds out what a request did in Gramps, and whether that is what the plan predicted.
#pragma once

#include <optional>
#include <string>

#include "common/gramps/tree.h"
#include "write-service/plan/changes.h"

namespace gramps_mcp::write_service {

// The id of the newest entry in the tree's history, or 0.
absl::StatusOr<int64_t> NewestHistoryId(gramps::Tree& tree);

// What an attempt did to the tree, from the history or, failing that, from the records themselves.
// Nothing if there is no sign of it, though Gramps may still carry it out later.
absl::StatusOr<std::optional<Changes>> FindEffect(gramps::Tree& tree, const v1::Attempt& attempt);

// How `actual` departs from what `step` predicted, or "".
std::string Discrepancy(const v1::Step& step, const Changes& actual);

}  // namespace gramps_mcp::write_service
