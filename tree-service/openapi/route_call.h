#pragma once

#include "common/gramps/api.h"
#include "common/tools/tool.h"
#include "tree-service/openapi/routes.h"

namespace gramps_mcp {

// Sends checked `arguments` to a route and returns Gramps' own JSON: an object as it is, anything
// else under "result", and "total" beside either where Gramps counts. Gramps ids stand for handles.
absl::StatusOr<ToolResult> CallRoute(ReadOnlyApi& api, const Route& route, Json arguments,
                                     const Deadline& deadline);

// Drops the leading zeros that Gramps refuses in a `dates` argument.
void NormaliseDates(Json& arguments);

}  // namespace gramps_mcp
