#pragma once

#include <string>
#include <string_view>

namespace gramps_mcp::auth_service {

// The address trimmed and in lower case, as all comparisons need it. "" if it is no address.
std::string CanonicalEmail(std::string_view text);

}  // namespace gramps_mcp::auth_service
