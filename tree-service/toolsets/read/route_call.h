#pragma once

#include "common/catalog/tool.h"
#include "tree-service/toolsets/read/routes.h"
#include "tree-service/toolsets/read/session.h"

namespace gramps_mcp::tree_service::read {

// Sends checked `arguments` to a route and returns Gramps' own JSON: an object as it is, anything
// else under "result", and "total" beside either where Gramps counts. Gramps ids stand for handles.
absl::StatusOr<catalog::ToolResult> CallRoute(Session& session, const Route& route, Json arguments);

// Drops the leading zeros that Gramps refuses in a `dates` argument.
void NormaliseDates(Json& arguments);

}  // namespace gramps_mcp::tree_service::read
