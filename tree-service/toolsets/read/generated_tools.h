#pragma once

#include <vector>

#include "common/catalog/tool.h"
#include "tree-service/toolsets/read/session.h"

namespace gramps_mcp::tree_service::read {

enum class ReadTools {
  kCore,  // Eight tools, three of which serve all ten types of record.
  kAll,   // One tool for each read route.
};

// Makes the read tools that a backend's `document` describes.
std::vector<catalog::Tool> GenerateTools(const Json& document, ReadTools which,
                                         const OpenSession& open);

}  // namespace gramps_mcp::tree_service::read
