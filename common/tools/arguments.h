#pragma once

#include "common/base/json.h"

namespace gramps_mcp {

// Mends the slips that MCP clients are known to make, going by `schema`: JSON sent as a string,
// "5" for 5, "a,b" for a list, and null, "null" or "" for an optional argument left out.
Json MendArguments(const Json& schema, Json arguments);

// INVALID_ARGUMENT, naming the argument and what it must be, unless `arguments` fit `schema`.
// Knows the keywords that our own schemas use and ignores others.
absl::Status CheckArguments(const Json& schema, const Json& arguments);

}  // namespace gramps_mcp
