#pragma once

#include "common/tools/paging.h"
#include "tree-service/view/view.h"

namespace gramps_mcp {

inline constexpr int kUsualReferrers = 50;

// A record in words. For any but a person, `paging` selects among the records that refer to it.
Json Describe(const View& view, const Record& record, const Paging& paging);

}  // namespace gramps_mcp
