#include "auth-service/oauth/tickets.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/base/crypto.h"
#include "gramps_mcp/v1/credentials.pb.h"

namespace gramps_mcp::auth_service {

Tickets::Tickets(std::string_view secret, std::string_view audience, Clock& clock)
    : key_(HmacSha256(secret, absl::StrCat("tickets v1 for ", audience))), clock_(clock) {}

std::string Tickets::Derive(std::string_view purpose, std::string_view input) const {
  return absl::WebSafeBase64Escape(HmacSha256(key_, absl::StrCat(purpose, "\n", input)));
}

std::string Tickets::Issue(TicketKind kind, const google::protobuf::Message& content,
                           absl::Duration lifetime) const {
  v1::Ticket ticket;
  ticket.set_content(content.SerializeAsString());
  if (lifetime != absl::InfiniteDuration()) {
    ticket.set_expire_time_ms(absl::ToUnixMillis(clock_.TimeNow() + lifetime));
  }
  const std::string text =
      absl::StrCat(kind.prefix, absl::WebSafeBase64Escape(ticket.SerializeAsString()));
  return absl::StrCat(text, ".", Derive("signature", text));
}

absl::StatusOr<std::string> Tickets::ContentOf(TicketKind kind, std::string_view ticket,
                                               absl::Duration leeway) const {
  auto [text, signature] = std::pair<std::string_view, std::string_view>(
      absl::StrSplit(ticket, absl::MaxSplits('.', 1)));
  std::string bytes;
  if (!SecretsEqual(signature, Derive("signature", text)) ||
      !absl::ConsumePrefix(&text, kind.prefix) || !absl::WebSafeBase64Unescape(text, &bytes)) {
    return absl::UnauthenticatedError("This server did not issue it.");
  }
  ASSIGN_OR_RETURN(const v1::Ticket read, store::Decode<v1::Ticket>(bytes));
  if (read.expire_time_ms() != 0 &&
      clock_.TimeNow() >= absl::FromUnixMillis(read.expire_time_ms()) + leeway) {
    return absl::UnauthenticatedError("It has expired.");
  }
  return read.content();
}

std::string PkceChallenge(std::string_view verifier) {
  return absl::WebSafeBase64Escape(Sha256(verifier));
}

}  // namespace gramps_mcp::auth_service
