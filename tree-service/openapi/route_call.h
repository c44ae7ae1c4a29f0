#pragma once

#include "common/tools/tool.h"
#include "tree-service/openapi/routes.h"
#include "tree-service/reading.h"

namespace gramps_mcp {

// Sends checked `arguments` to a route and returns Gramps' own JSON: an object as it is, anything
// else under "result", and "total" beside either where Gramps counts. Gramps ids stand for handles.
absl::StatusOr<ToolResult> CallRoute(Reading& reading, const Route& route, Json arguments);

// Drops the leading zeros that Gramps refuses in a `dates` argument.
void NormaliseDates(Json& arguments);

}  // namespace gramps_mcp
