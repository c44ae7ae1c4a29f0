// Gramps' English answers to /relations/{first}/{second} and .../all. Each gives nothing where it
// cannot be sure of what Gramps would say.
#pragma once

#include <optional>

#include "tree-service/snapshot/snapshot.h"

namespace gramps_mcp::tree_service::read {

std::optional<Json> ClosestRelation(const Snapshot& tree, const Record& first, const Record& second,
                                    size_t depth);

std::optional<Json> AllRelations(const Snapshot& tree, const Record& first, const Record& second,
                                 size_t depth);

}  // namespace gramps_mcp::tree_service::read
