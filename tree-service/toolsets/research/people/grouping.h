// Counting people by what they have in common.
#pragma once

#include <span>

#include "common/catalog/paging.h"
#include "tree-service/graph/genealogy.h"

namespace gramps_mcp::tree_service::research {

std::vector<std::string_view> GroupingNames();

// A page of `groups`, and the figures for all of `people`. `by` is one of `GroupingNames()`.
Json GroupPeople(const Genealogy& tree, std::span<const PersonId> people, std::string_view by,
                 const catalog::Paging& paging);

}  // namespace gramps_mcp::tree_service::research
