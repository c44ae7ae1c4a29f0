// The larger arguments of the `records` tools.
#pragma once

#include "tree-service/toolsets/records/types.h"

namespace gramps_mcp::tree_service::records {

Json TypeDefinitionSchema(InstanceKind kind);
Json InstanceSchema(InstanceKind kind);
Json ComplexQuerySchema();

}  // namespace gramps_mcp::tree_service::records
