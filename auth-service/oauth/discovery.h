// The documents from which a client learns how to sign in.
#pragma once

#include "auth-service/options.h"
#include "common/base/json.h"

namespace gramps_mcp::auth_service {

inline constexpr std::string_view kResourceMetadataPath = "/.well-known/oauth-protected-resource";
inline constexpr std::string_view kServerMetadataPath = "/.well-known/oauth-authorization-server";

Json ResourceMetadata(const AuthOptions& options);  // RFC 9728.
Json ServerMetadata(const AuthOptions& options);    // RFC 8414.

}  // namespace gramps_mcp::auth_service
