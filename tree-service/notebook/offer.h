#pragma once

#include "tree-service/research/offer.h"

namespace gramps_mcp {

// Adds the toolset `notebook` with its resources, and to `links` what research shows of it.
// `sources` must outlive both.
void AddNotebookOffer(Sources& sources, ResearchLinks& links, Catalog& catalog);

}  // namespace gramps_mcp
