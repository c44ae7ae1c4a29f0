#pragma once

#include "common/catalog/catalog.h"
#include "tree-service/toolsets/support/tree_reader.h"

namespace gramps_mcp::tree_service::dna {

// Adds the toolset `dna`. `reader` must outlive `catalog`.
void RegisterDnaTools(const TreeReader& reader, catalog::Catalog& catalog);

}  // namespace gramps_mcp::tree_service::dna
