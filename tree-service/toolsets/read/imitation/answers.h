#pragma once

#include <optional>
#include <set>

#include "common/gramps/api.h"
#include "tree-service/replica/fast_paths.h"
#include "tree-service/snapshot/snapshot.h"

namespace gramps_mcp::tree_service::read {

// What Gramps would reply to `request`, or nothing if we cannot be sure of that without the fast
// paths that are `off`.
std::optional<gramps::GrampsReply> AnswerFromMemory(const Snapshot& tree,
                                                    const gramps::GrampsRequest& request,
                                                    const FastPaths& off);

}  // namespace gramps_mcp::tree_service::read
