#pragma once

#include <string>
#include <vector>

#include "auth-service/oauth/tickets.h"
#include "common/base/rate_limit.h"
#include "gramps_mcp/v1/credentials.pb.h"

namespace gramps_mcp::auth_service {

inline constexpr absl::Duration kAccessTokenLifetime = absl::Hours(1);
inline constexpr absl::Duration kBrowserSessionLifetime = absl::Hours(12);

struct TokenPair {
  std::string access;
  std::string refresh;
};

// Who is signed in where. Safe for concurrent use, also by several processes. All references must
// outlive it. A code or token that is not valid fails with UNAUTHENTICATED.
class Sessions {
 public:
  Sessions(const Tickets& tickets, store::Store& store, Clock& clock)
      : tickets_(tickets), store_(store), clock_(clock) {}

  // Stores a new session in one batch with `also`. Returns the client's code, or for a session
  // without a client the browser's cookie.
  absl::StatusOr<std::string> Open(v1::Session session, store::Batch also);

  // Works once. A second try, a wrong verifier or another redirect URI ends the session.
  absl::StatusOr<TokenPair> Redeem(std::string_view code, std::string_view client_id,
                                   std::string_view verifier, std::string_view redirect_uri);

  // Replaces a refresh token. For some minutes the old one still leads to the current one, since
  // clients race with themselves; after that it is taken for stolen and ends the session.
  absl::StatusOr<TokenPair> Refresh(std::string_view token, std::string_view client_id);

  // The session of an access token or a cookie.
  absl::StatusOr<v1::Session> Find(TicketKind kind, std::string_view token,
                                   absl::Duration leeway = absl::ZeroDuration());

  // Ends the session of an access or refresh token, if it is this client's.
  absl::Status Revoke(std::string_view token, std::string_view client_id);

  // Last used first.
  absl::StatusOr<std::vector<v1::Session>> Of(const std::string& email);

  // Does nothing if the session is somebody else's.
  absl::Status End(const std::string& email, const std::string& id);

 private:
  struct StoredSession {
    v1::SessionToken token;
    std::string bytes;  // The session as it was read, which an update requires to be unchanged.
    v1::Session session;
  };

  absl::StatusOr<StoredSession> Read(TicketKind kind, std::string_view token,
                                     absl::Duration leeway);
  absl::StatusOr<StoredSession> ReadAs(std::string_view client_id, TicketKind kind,
                                       std::string_view token);
  absl::StatusOr<TokenPair> Advance(StoredSession stored);
  absl::Status EndForMisuse(const v1::Session& session, std::string_view reason);
  TokenPair TokensOf(const v1::Session& session) const;

  const Tickets& tickets_;
  store::Store& store_;
  Clock& clock_;
  RateLimit refreshes_{"refreshes", 60, clock_};
};

}  // namespace gramps_mcp::auth_service
