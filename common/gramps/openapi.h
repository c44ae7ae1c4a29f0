// Reads schemas out of a backend's OpenAPI document.
#pragma once

#include "common/base/json.h"

namespace gramps_mcp::gramps {

// The schema called `name` in the document's components, or null.
const Json& NamedSchema(const Json& document, std::string_view name);

// The name of the component that `schema` points to, or "".
std::string ReferencedName(const Json& schema);

// `schema` in the subset of JSON Schema that every MCP client takes: no references, a type on
// every node, `items` on every array. Where a schema recurs, or nests too deeply, it is cut off
// with a plain object. Read-only properties are dropped.
Json PortableSchema(const Json& document, const Json& schema);

}  // namespace gramps_mcp::gramps
