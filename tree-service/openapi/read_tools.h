#pragma once

#include <vector>

#include "common/tools/tool.h"
#include "tree-service/reading.h"

namespace gramps_mcp {

enum class ReadTools {
  kCore,  // Eight tools, three of which serve all ten types of record.
  kAll,   // One tool for each read route.
};

// Makes the read tools that a backend's `document` describes. `sources` must outlive them.
std::vector<Tool> MakeReadTools(const Json& document, ReadTools which, Sources& sources);

}  // namespace gramps_mcp
