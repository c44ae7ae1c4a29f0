#pragma once

#include <string>

#include "common/base/clock.h"
#include "common/store/store.h"
#include "google/protobuf/message.h"

namespace gramps_mcp::auth_service {

// What a ticket is good for. It is also the ticket's prefix.
struct TicketKind {
  std::string_view prefix;
};

inline constexpr TicketKind kClientTicket{"gmi_"};
inline constexpr TicketKind kConsentTicket{"gmq_"};
inline constexpr TicketKind kStateTicket{"gms_"};
inline constexpr TicketKind kCodeTicket{"gmc_"};
inline constexpr TicketKind kAccessTicket{"gma_"};
inline constexpr TicketKind kRefreshTicket{"gmr_"};
inline constexpr TicketKind kAccountTicket{"gmb_"};
inline constexpr TicketKind kShownKeyTicket{"gme_"};

// Issues and verifies tickets, which are signed messages. With them strangers can register and
// begin to sign in without making us store anything, and the Store holds no token that could be
// stolen. A ticket is readable by its holder. Safe for concurrent use.
class Tickets {
 public:
  // Tickets for one `audience` mean nothing to another. `clock` must outlive this object.
  Tickets(std::string_view secret, std::string_view audience, Clock& clock);

  // Text that is safe in a URL, a header and a cookie. Without an expiry, equal content gives equal
  // text.
  std::string Issue(TicketKind kind, const google::protobuf::Message& content,
                    absl::Duration lifetime = absl::InfiniteDuration()) const;

  // UNAUTHENTICATED if it is not ours, is of another kind, or expired more than `leeway` ago.
  template <typename Message>
  absl::StatusOr<Message> Read(TicketKind kind, std::string_view ticket,
                               absl::Duration leeway = absl::ZeroDuration()) const {
    ASSIGN_OR_RETURN(const std::string content, ContentOf(kind, ticket, leeway));
    return store::Decode<Message>(content);
  }

  // 43 unguessable characters that are always the same for these arguments.
  std::string Derive(std::string_view purpose, std::string_view input) const;

 private:
  absl::StatusOr<std::string> ContentOf(TicketKind kind, std::string_view ticket,
                                        absl::Duration leeway) const;

  const std::string key_;
  Clock& clock_;
};

// The S256 challenge of a PKCE verifier.
std::string PkceChallenge(std::string_view verifier);

}  // namespace gramps_mcp::auth_service
