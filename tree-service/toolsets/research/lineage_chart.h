// The MCP App in chart/, which clients show for a result of get_lineage.
#pragma once

#include "common/catalog/tool.h"

namespace gramps_mcp::tree_service::research {

// Changes with the page, since clients cache it by this address.
const std::string& ChartUri();

catalog::Resource LineageChart();

}  // namespace gramps_mcp::tree_service::research
