// What the files of the toolset `research` share.
#pragma once

#include "common/catalog/catalog.h"
#include "tree-service/toolsets/support/research_links.h"
#include "tree-service/toolsets/support/tree_reader.h"

namespace gramps_mcp::tree_service::research {

inline constexpr char kToolset[] = "research";

// What its tools are made from. Only `reader` outlives their making.
struct Toolset {
  TreeReader& reader;
  const ResearchLinks& links;
  // Maps a backend's URL to the one that people open in a browser, where they differ.
  const std::map<std::string, std::string>& web_urls;
};

using ListedTool = catalog::Listed<const Toolset>;

// Offers the people whose id starts with what was typed, or else whose name is like it.
catalog::Completer PersonCompleter(const TreeReader& reader);

void AddResources(const Toolset& toolset, catalog::Catalog& catalog);
void AddPrompts(const Toolset& toolset, catalog::Catalog& catalog);

}  // namespace gramps_mcp::tree_service::research
