// The toolset `read`: Gramps' own read routes as tools, with exactly Gramps' answers.
#pragma once

#include "common/catalog/catalog.h"
#include "tree-service/replica/replicas.h"
#include "tree-service/toolsets/read/generated_tools.h"

namespace gramps_mcp::tree_service::read {

// Adds the tools generated from the newest backend's OpenAPI document, `list_trees` and the guide
// to queries. `trees`, `replicas` and `clock` must outlive `catalog`.
void RegisterTools(const gramps::Trees& trees, Replicas& replicas, Clock& clock, ReadTools which,
                   catalog::Catalog& catalog);

// Adds `list_trees` and the guide alone. `trees` must outlive `catalog`.
void RegisterFixedTools(const gramps::Trees& trees, catalog::Catalog& catalog);

}  // namespace gramps_mcp::tree_service::read
