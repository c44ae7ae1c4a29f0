#include "auth-service/oauth/sessions.h"

#include "common/base/crypto.h"
#include "common/base/log.h"
#include "common/base/text.h"

namespace gramps_mcp::auth_service {
namespace {

constexpr absl::Duration kCodeLifetime = absl::Minutes(5);
constexpr absl::Duration kIdleSessionLifetime = absl::Hours(24 * 90);

// Codex has been seen to send a refresh token again after eight minutes.
constexpr absl::Duration kRefreshGrace = absl::Minutes(10);
constexpr int kMaxTokensInGrace = 100;

// A sign-in beyond this number ends the session that was used longest ago.
constexpr size_t kMaxSessionsPerUser = 100;

store::StoreKey SessionKey(const std::string& id) {
  return {store::Collection::Shared("sessions"), id};
}

std::string SessionPrefix(const std::string& email) { return Sha256Hex(email).substr(0, 32) + "-"; }

}  // namespace

absl::StatusOr<std::string> Sessions::Open(v1::Session session, store::Batch also) {
  ASSIGN_OR_RETURN(std::vector<v1::Session> others, Of(session.email()));
  for (; others.size() >= kMaxSessionsPerUser; others.pop_back()) {
    also.Delete(SessionKey(others.back().id()));
  }
  session.set_id(SessionPrefix(session.email()) + RandomHex(16));
  session.set_create_time_ms(absl::ToUnixMillis(clock_.TimeNow()));
  session.set_use_time_ms(session.create_time_ms());
  const bool browser = session.client_hash().empty();
  const absl::Duration lifetime = browser ? kBrowserSessionLifetime : kCodeLifetime;
  RETURN_IF_ERROR(
      store_.Apply(also.Put(SessionKey(session.id()), session.SerializeAsString(), lifetime)));
  v1::SessionToken token;
  token.set_session(session.id());
  return tickets_.Issue(browser ? kAccountTicket : kCodeTicket, token, lifetime);
}

absl::StatusOr<Sessions::StoredSession> Sessions::Read(TicketKind kind, std::string_view token,
                                                       absl::Duration leeway) {
  StoredSession stored;
  ASSIGN_OR_RETURN(stored.token, tickets_.Read<v1::SessionToken>(kind, token, leeway));
  ASSIGN_OR_RETURN(std::optional<std::string> bytes,
                   store_.Get(SessionKey(stored.token.session())));
  if (!bytes) return absl::UnauthenticatedError("Its session has ended. Sign in again.");
  stored.bytes = *std::move(bytes);
  ASSIGN_OR_RETURN(stored.session, store::Decode<v1::Session>(stored.bytes));
  return stored;
}

absl::StatusOr<Sessions::StoredSession> Sessions::ReadAs(std::string_view client_id,
                                                         TicketKind kind, std::string_view token) {
  ASSIGN_OR_RETURN(StoredSession stored, Read(kind, token, absl::ZeroDuration()));
  if (stored.session.client_hash() != Sha256Hex(client_id)) {
    return absl::UnauthenticatedError("It was issued to another client.");
  }
  return stored;
}

absl::StatusOr<v1::Session> Sessions::Find(TicketKind kind, std::string_view token,
                                           absl::Duration leeway) {
  ASSIGN_OR_RETURN(StoredSession stored, Read(kind, token, leeway));
  return std::move(stored.session);
}

absl::StatusOr<TokenPair> Sessions::Redeem(std::string_view code, std::string_view client_id,
                                           std::string_view verifier,
                                           std::string_view redirect_uri) {
  ASSIGN_OR_RETURN(StoredSession stored, ReadAs(client_id, kCodeTicket, code));
  const v1::Session session = stored.session;
  constexpr std::string_view kUsedBefore = "The code has been used before.";
  if (session.code_challenge().empty()) return EndForMisuse(session, kUsedBefore);
  if (!SecretsEqual(PkceChallenge(verifier), session.code_challenge())) {
    return EndForMisuse(session, "code_verifier does not match the code_challenge.");
  }
  // OAuth 2.1 lets a client leave it out.
  if (!redirect_uri.empty() && redirect_uri != session.redirect_uri()) {
    return EndForMisuse(session, "redirect_uri is not the one that the code was sent to.");
  }
  stored.session.clear_code_challenge();
  absl::StatusOr<TokenPair> tokens = Advance(std::move(stored));
  return absl::IsAborted(tokens.status()) ? EndForMisuse(session, kUsedBefore) : tokens;
}

absl::StatusOr<TokenPair> Sessions::Refresh(std::string_view token, std::string_view client_id) {
  ASSIGN_OR_RETURN(StoredSession stored, ReadAs(client_id, kRefreshTicket, token));
  RETURN_IF_ERROR(refreshes_.Take(stored.session.id()));
  const absl::Time now = clock_.TimeNow();
  auto& replaced = *stored.session.mutable_replace_times_ms();
  while (!replaced.empty() && (replaced.size() >= kMaxTokensInGrace ||
                               absl::FromUnixMillis(*replaced.rbegin()) + kRefreshGrace <= now)) {
    replaced.RemoveLast();
  }
  const int64_t behind = stored.session.generation() - stored.token.generation();
  if (behind > replaced.size()) {
    return EndForMisuse(stored.session, "The refresh token has been used before.");
  }
  if (behind != 0) return TokensOf(stored.session);
  replaced.Add(absl::ToUnixMillis(now));
  std::rotate(replaced.rbegin(), replaced.rbegin() + 1, replaced.rend());
  absl::StatusOr<TokenPair> tokens = Advance(std::move(stored));
  // A concurrent refresh replaced the token first, so it is now in its grace period.
  return absl::IsAborted(tokens.status()) ? Refresh(token, client_id) : tokens;
}

absl::StatusOr<TokenPair> Sessions::Advance(StoredSession stored) {
  v1::Session& session = stored.session;
  session.set_generation(session.generation() + 1);
  session.set_use_time_ms(absl::ToUnixMillis(clock_.TimeNow()));
  const store::StoreKey key = SessionKey(session.id());
  RETURN_IF_ERROR(store_.Apply(store::Batch()
                                   .Require(key, stored.bytes)
                                   .Put(key, session.SerializeAsString(), kIdleSessionLifetime)));
  return TokensOf(session);
}

TokenPair Sessions::TokensOf(const v1::Session& session) const {
  v1::SessionToken access, refresh;
  access.set_session(session.id());
  access.set_salt(RandomHex(4));
  refresh.set_session(session.id());
  refresh.set_generation(session.generation());
  return {.access = tickets_.Issue(kAccessTicket, access, kAccessTokenLifetime),
          .refresh = tickets_.Issue(kRefreshTicket, refresh)};
}

absl::Status Sessions::EndForMisuse(const v1::Session& session, std::string_view reason) {
  RETURN_IF_ERROR(End(session.email(), session.id()));
  Log(Level::kWarning, "Signed ", session.email(), " out of ", Quote(session.client_name()), ": ",
      reason);
  return absl::UnauthenticatedError(absl::StrCat(reason, " Sign in again."));
}

absl::Status Sessions::Revoke(std::string_view token, std::string_view client_id) {
  const absl::StatusOr<StoredSession> stored = ReadAs(
      client_id, token.starts_with(kAccessTicket.prefix) ? kAccessTicket : kRefreshTicket, token);
  if (absl::IsUnauthenticated(stored.status())) return absl::OkStatus();
  RETURN_IF_ERROR(stored.status());
  return End(stored->session.email(), stored->session.id());
}

absl::StatusOr<std::vector<v1::Session>> Sessions::Of(const std::string& email) {
  ASSIGN_OR_RETURN(const std::vector<store::Store::Entry> entries,
                   store::ListAll(store_, SessionKey("").collection, SessionPrefix(email)));
  std::vector<v1::Session> sessions;
  for (const store::Store::Entry& entry : entries) {
    ASSIGN_OR_RETURN(sessions.emplace_back(), store::Decode<v1::Session>(entry.value));
  }
  std::ranges::stable_sort(sessions, std::greater(), &v1::Session::use_time_ms);
  return sessions;
}

absl::Status Sessions::End(const std::string& email, const std::string& id) {
  if (!id.starts_with(SessionPrefix(email))) return absl::OkStatus();
  return store_.Apply(store::Batch().Delete(SessionKey(id)));
}

}  // namespace gramps_mcp::auth_service
