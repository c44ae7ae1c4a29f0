#include "common/base/version.h"

namespace gramps_mcp {

std::string_view Version() { return GRAMPS_MCP_VERSION; }

}  // namespace gramps_mcp
