#pragma once

#include "auth-service/oauth/client_documents.h"
#include "auth-service/oauth/tickets.h"
#include "auth-service/web.h"

namespace gramps_mcp::auth_service {

// The programs that people sign in to. None is stored: a client's id is either its signed
// registration or the address of its own description. Safe for concurrent use. All references must
// outlive it.
class Clients {
 public:
  Clients(const Tickets& tickets, ClientDocuments& documents, Clock& clock,
          const SignInOptions& options)
      : tickets_(tickets), documents_(documents), clock_(clock), options_(options) {}

  // POST /register (RFC 7591).
  absl::StatusOr<WebResponse> Register(const WebRequest& request);

  // The client that the field `client_id` names. INVALID_ARGUMENT if there is none.
  absl::StatusOr<v1::OAuthClient> Find(const WebRequest& request);

  // The id of the client that sends a request for tokens. UNAUTHENTICATED if it is unknown, or
  // lacks the secret that it was given.
  absl::StatusOr<std::string> Authenticate(const WebRequest& request) const;

 private:
  bool IsDocument(std::string_view client_id) const;

  const Tickets& tickets_;
  ClientDocuments& documents_;
  Clock& clock_;
  const SignInOptions& options_;
  RateLimit registrations_{"registrations", 30, clock_};
};

inline constexpr std::array<std::string_view, 3> kClientAuthMethods = {"none", "client_secret_post",
                                                                       "client_secret_basic"};

}  // namespace gramps_mcp::auth_service
