// Where a client may have its codes sent.
#pragma once

#include <string>
#include <vector>

#include "common/base/status.h"

namespace gramps_mcp::auth_service {

// INVALID_ARGUMENT unless `uri` is HTTPS, HTTP on loopback, or of one of the `app_schemes`.
absl::Status CheckRedirectUri(const std::string& uri, const std::vector<std::string>& app_schemes);

// The two must be equal, except that a loopback address may have any port (RFC 8252).
bool RedirectUriMatches(const std::string& registered, const std::string& asked);

}  // namespace gramps_mcp::auth_service
