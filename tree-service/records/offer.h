#pragma once

#include "common/tools/catalog.h"
#include "tree-service/reading.h"
#include "tree-service/records/embeddings.h"

namespace gramps_mcp {

// Adds the toolset `records`. `sources` and `embeddings` must outlive `catalog`.
void AddRecordsOffer(Sources& sources, Embeddings& embeddings, Catalog& catalog);

}  // namespace gramps_mcp
