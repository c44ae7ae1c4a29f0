// The MCP App in chart/, which clients show for a result of get_lineage or trace_kinship.
#pragma once

#include "common/catalog/tool.h"

namespace gramps_mcp::tree_service::research {

// The `meta` of a tool whose results the chart draws.
Json ChartMeta();

catalog::Resource LineageChart();

}  // namespace gramps_mcp::tree_service::research
