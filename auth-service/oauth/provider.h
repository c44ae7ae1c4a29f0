#pragma once

#include <memory>
#include <string>

#include "auth-service/options.h"
#include "common/base/clock.h"
#include "common/base/json.h"
#include "common/base/mutex.h"
#include "common/http/client.h"

namespace gramps_mcp::auth_service {

// What ties the provider's answer to one sign-in.
struct SignInSecrets {
  std::string nonce;
  std::string verifier;
};

// Google, or another OpenID Connect provider, of which we are one client. Its endpoints and keys
// are fetched when needed. Safe for concurrent use. All references must outlive it.
class Provider {
 public:
  Provider(http::HttpClient& http, Clock& clock, const AuthOptions& options)
      : http_(http),
        clock_(clock),
        options_(options.sign_in),
        callback_url_(options.base_url + options.sign_in.callback_path) {}

  // Its name for people, such as "Google".
  std::string Name() const;

  // Its discovery document. UNAVAILABLE if that cannot be fetched, or is invalid.
  absl::StatusOr<Json> Discover(const Deadline& deadline);

  // Where to send a browser to sign in. Without `asks_who`, the provider may let in whoever it
  // remembers.
  absl::StatusOr<std::string> SignInUrl(const std::string& state, const SignInSecrets& secrets,
                                        bool asks_who, const Deadline& deadline);

  // The verified, canonical e-mail address of who signed in. PERMISSION_DENIED if the code or the
  // provider's answer is not valid.
  absl::StatusOr<std::string> Identify(const std::string& code, const SignInSecrets& secrets,
                                       const Deadline& deadline);

 private:
  struct Fetched {
    Json json;
    absl::Time time = absl::InfinitePast();
  };

  absl::StatusOr<Json> Ask(const http::HttpRequest& request, const Deadline& deadline);
  absl::StatusOr<Json> Cached(const std::string& url, absl::Duration max_age,
                              const Deadline& deadline);
  absl::StatusOr<Json> Redeem(const Json& discovery, const std::string& code,
                              const std::string& verifier, const Deadline& deadline);
  absl::StatusOr<Json> ClaimsIn(const Json& discovery, const Json& tokens, const std::string& nonce,
                                const Deadline& deadline);

  http::HttpClient& http_;
  Clock& clock_;
  const SignInOptions& options_;
  const std::string callback_url_;
  Mutex mutex_;
  std::map<std::string, Fetched> documents_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace gramps_mcp::auth_service
