#pragma once

#include "auth-service/oauth/clients.h"
#include "auth-service/oauth/sessions.h"

namespace gramps_mcp::auth_service {

// Where clients get and give up tokens. Safe for concurrent use. All references must outlive it.
//
// Only failures count against an address, so that a stranger who shares one with others, as behind
// a proxy, cannot keep them from their tokens. Successes count against their session.
class TokenEndpoint {
 public:
  TokenEndpoint(const Clients& clients, Sessions& sessions, Clock& clock)
      : clients_(clients), sessions_(sessions), failures_("failed token requests", 30, clock) {}

  absl::StatusOr<WebResponse> Grant(const WebRequest& request);   // POST /token
  absl::StatusOr<WebResponse> Revoke(const WebRequest& request);  // POST /revoke (RFC 7009)

 private:
  using ForClient = std::function<absl::StatusOr<WebResponse>(const std::string& client_id)>;

  absl::StatusOr<WebResponse> AsClient(const WebRequest& request, const ForClient& answer);
  absl::StatusOr<TokenPair> TokensFor(const WebRequest& request, const std::string& client_id);

  const Clients& clients_;
  Sessions& sessions_;
  RateLimit failures_;
};

}  // namespace gramps_mcp::auth_service
