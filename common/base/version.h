#pragma once

#include <string_view>

namespace gramps_mcp {

// The release that this binary was built from, such as "1.2.0".
std::string_view Version();

}  // namespace gramps_mcp
