#pragma once

#include "common/catalog/tool.h"

namespace gramps_mcp::catalog {

// A tool's arguments, after correcting the mistakes that MCP clients often make: JSON sent as a
// string, "5" for 5, "a,b" for a list, and null, "null" or "" for an optional argument left out.
// INVALID_ARGUMENT, naming the argument and what it must be, unless they then fit the tool's
// schemas. Knows the keywords that our own schemas use and ignores others.
absl::StatusOr<Json> ReadArguments(const Tool& tool, Json arguments);

}  // namespace gramps_mcp::catalog
