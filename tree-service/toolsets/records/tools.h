#pragma once

#include "common/catalog/catalog.h"
#include "tree-service/toolsets/records/embeddings.h"
#include "tree-service/toolsets/support/tree_reader.h"

namespace gramps_mcp::tree_service::records {

// Adds the toolset `records`. `reader` and `embeddings` must outlive `catalog`.
void RegisterRecordsTools(TreeReader& reader, Embeddings& embeddings, catalog::Catalog& catalog);

}  // namespace gramps_mcp::tree_service::records
