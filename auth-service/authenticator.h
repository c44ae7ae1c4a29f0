#pragma once

#include "auth-service/keys/keys.h"
#include "auth-service/membership/membership.h"
#include "auth-service/oauth/sessions.h"
#include "common/catalog/caller.h"
#include "gramps_mcp/v1/auth_service.pb.h"

namespace gramps_mcp::auth_service {

// Finds out whose credentials a request carries, and what they allow just now. Safe for concurrent
// use. All references must outlive it.
class Authenticator {
 public:
  Authenticator(const AuthOptions& options, Keys& keys, Sessions& sessions, Membership& membership,
                Clock& clock)
      : options_(options),
        keys_(keys),
        sessions_(sessions),
        membership_(membership),
        wrong_keys_("wrong API keys", 20, clock) {}

  // A caller with at least one tree. UNAUTHENTICATED for credentials that are missing or wrong,
  // PERMISSION_DENIED for good ones that allow nothing. Any other failure means that they could not
  // be checked.
  absl::StatusOr<v1::Caller> Identify(const v1::AuthenticateRequest& request,
                                      const Deadline& deadline);

  // The value of `WWW-Authenticate` for a request that is UNAUTHENTICATED.
  std::string Challenge(const v1::AuthenticateRequest& request) const;

  // The record of a key, with wrong guesses counted against `peer`.
  absl::StatusOr<v1::ApiKey> CheckKey(std::string_view key, const std::string& peer);

  // Each fails as `Identify` does.
  absl::StatusOr<v1::Caller> CallerOf(const v1::ApiKey& key, const Deadline& deadline);
  absl::StatusOr<v1::Caller> CallerOf(const v1::Session& session, const Deadline& deadline);

 private:
  absl::StatusOr<v1::Caller> ByKey(std::string_view key, const std::string& peer,
                                   const Deadline& deadline);
  absl::StatusOr<v1::Caller> ByToken(std::string_view token, bool resumed,
                                     const Deadline& deadline);

  const AuthOptions& options_;
  Keys& keys_;
  Sessions& sessions_;
  Membership& membership_;
  RateLimit wrong_keys_;
};

// The rights that a person's roles give. `among` names the trees to which the caller is limited,
// and if empty means all of theirs.
absl::StatusOr<v1::Caller> CallerWith(const UserRoles& user, const std::vector<std::string>& among);

// Whoever reaches a server that checks no credentials. They may do all that its accounts may.
v1::Caller LocalCaller();

// The services accept the result for `kCallerLifetime` from `now`.
v1::SignedCaller SignCaller(v1::Caller caller, const catalog::CallerSigner& signer, absl::Time now);

}  // namespace gramps_mcp::auth_service
