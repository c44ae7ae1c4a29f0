#pragma once

#include <functional>
#include <set>

#include "tree-service/replica/follower.h"

namespace gramps_mcp::tree_service {

// The kinds of answer that can be turned off one by one. The others build on `kRecords`.
enum class FastPath { kRecords, kExtend, kBacklinks, kLists, kRelations };

using FastPaths = std::set<FastPath>;

// Compares answers from memory with Gramps' own, and calls `disagree` for each that differs.
using SelfCheck = std::function<absl::Status(
    gramps::GrampsApi& gramps, Follower& follower, const Deadline& deadline,
    const std::function<void(FastPath, const std::string& route)>& disagree)>;

}  // namespace gramps_mcp::tree_service
