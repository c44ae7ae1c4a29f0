// The larger arguments of the `records` tools.
#pragma once

#include "tree-service/records/types.h"

namespace gramps_mcp {

Json TypeDefinitionSchema(InstanceKind kind);
Json InstanceSchema(InstanceKind kind);
Json ComplexQuerySchema();

}  // namespace gramps_mcp
