#pragma once

#include "common/catalog/paging.h"
#include "tree-service/privacy/view.h"

namespace gramps_mcp::tree_service::research {

inline constexpr int kUsualReferrers = 50;

// A record in words. For any but a person, `paging` selects among the records that refer to it.
Json Describe(const View& view, const Record& record, const catalog::Paging& paging);

}  // namespace gramps_mcp::tree_service::research
