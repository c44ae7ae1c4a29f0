#pragma once

#include <string>

#include "absl/time/time.h"
#include "common/base/json.h"

namespace gramps_mcp::auth_service {

struct IdTokenExpectations {
  std::string issuer;
  std::string audience;
  std::string nonce;
  absl::Time now;
};

// The claims of an OpenID Connect ID token, signed with RS256 or ES256 by one of `keys`, a JWK set.
// NOT_FOUND if the set has no key for it; PERMISSION_DENIED for any other fault.
absl::StatusOr<Json> VerifyIdToken(const std::string& token, const Json& keys,
                                   const IdTokenExpectations& expected);

}  // namespace gramps_mcp::auth_service
