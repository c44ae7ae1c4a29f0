#pragma once

#include "common/catalog/catalog.h"
#include "tree-service/toolsets/support/research_links.h"
#include "tree-service/toolsets/support/tree_reader.h"

namespace gramps_mcp::tree_service::notebook {

// Adds the toolset `notebook` with its resources, and to `links` what research shows of it.
// `reader` must outlive both.
void RegisterNotebookTools(TreeReader& reader, ResearchLinks& links, catalog::Catalog& catalog);

}  // namespace gramps_mcp::tree_service::notebook
