#pragma once

#include "tree-service/replica/follower.h"
#include "tree-service/toolsets/read/imitation/answers.h"

namespace gramps_mcp::tree_service::read {

// Puts a sample of requests to both the replica and Gramps, one at a time, and calls `disagree`
// with the fast path and the route of each that differs. Fails if it could not finish.
absl::Status CheckAgainstGramps(
    gramps::GrampsApi& gramps, Follower& follower, const Deadline& deadline,
    const std::function<void(FastPath, const std::string& route)>& disagree);

}  // namespace gramps_mcp::tree_service::read
