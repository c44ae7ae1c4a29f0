#pragma once

#include "common/catalog/paging.h"
#include "tree-service/graph/genealogy.h"

namespace gramps_mcp::tree_service::research {

inline constexpr int kUsualTimelineEvents = 100;

// A page of `events`, in order. For a person: their own, their families', and the births, marriages
// and deaths among close relatives that they lived to see. For a family: its own and its members'.
Json Timeline(const Genealogy& tree, const Record& person_or_family, const catalog::Paging& paging);

}  // namespace gramps_mcp::tree_service::research
