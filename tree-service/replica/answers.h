#pragma once

#include <optional>
#include <set>

#include "common/gramps/api.h"
#include "tree-service/replica/snapshot.h"

namespace gramps_mcp {

// The kinds of answer that can be turned off one by one. The others build on `kRecords`.
enum class FastPath { kRecords, kExtend, kBacklinks, kLists, kRelations };

using FastPaths = std::set<FastPath>;

// What Gramps would reply to `request`, or nothing if we cannot be sure of that without the fast
// paths that are `off`.
std::optional<GrampsReply> AnswerFromMemory(const Snapshot& tree, const GrampsRequest& request,
                                            const FastPaths& off);

}  // namespace gramps_mcp
