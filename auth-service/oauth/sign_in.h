#pragma once

#include "auth-service/membership/membership.h"
#include "auth-service/oauth/clients.h"
#include "auth-service/oauth/provider.h"
#include "auth-service/oauth/sessions.h"

namespace gramps_mcp::auth_service {

inline constexpr std::string_view kAccountCookie = "account";
inline constexpr std::string_view kRetryPath = "/sign-in-again";

// Leads a browser from a client through our consent page and the provider back to the client. The
// request travels with the browser as a ticket that only this browser can use, and nothing is
// stored until a member has signed in. Safe for concurrent use.
//
// Consent comes first, and every time: the provider knows only us and lets a returning user
// in without a question, so without it one link from a stranger's client would yield a code.
class SignIn {
 public:
  // All must outlive this object.
  struct Dependencies {
    const AuthOptions& options;
    const Tickets& tickets;
    Clients& clients;
    Provider& provider;
    Sessions& sessions;
    Membership& membership;
    store::Store& store;
    Clock& clock;
  };

  explicit SignIn(const Dependencies& dependencies) : deps_(dependencies) {}

  absl::StatusOr<WebResponse> Authorize(const WebRequest& request);  // GET /authorize
  absl::StatusOr<WebResponse> Consent(const WebRequest& request);    // POST /consent
  absl::StatusOr<WebResponse> Callback(const WebRequest& request);   // GET from the provider
  absl::StatusOr<WebResponse> Retry(const WebRequest& request);      // GET kRetryPath

  // Sends a browser to the provider on its way to the page that it asks for.
  WebResponse ForPage(const WebRequest& request) const;

  // The provider goes on remembering who was here. So after this, a browser is not sent there
  // until somebody asks to sign in, and the provider is told to ask who that is.
  WebResponse SignOutBrowser(const WebRequest& request) const;

 private:
  WebResponse AskConsent(const WebRequest& request, v1::Authorization authorization) const;
  void TieToBrowser(const WebRequest& request, v1::Authorization& authorization,
                    WebResponse& response) const;
  absl::StatusOr<v1::Authorization> Resume(const WebRequest& request, TicketKind kind,
                                           std::string_view field) const;
  WebResponse ToProvider(const WebRequest& request, v1::Authorization authorization,
                         bool asks_who) const;
  WebResponse NotAdmitted(const WebRequest& request, const v1::Authorization& authorization,
                          const absl::Status& reason) const;
  std::string RetryUrl(const std::string& state) const;
  absl::StatusOr<std::string> Admit(const WebRequest& request,
                                    const v1::Authorization& authorization);
  SignInSecrets SecretsOf(const v1::Authorization& authorization) const;
  std::string ClientUrl(const v1::Authorization& authorization, Fields fields) const;
  std::string ErrorUrl(const v1::Authorization& authorization, std::string error,
                       std::string description) const;

  const Dependencies deps_;
  RateLimit callbacks_{"sign-ins", 120, deps_.clock};
};

}  // namespace gramps_mcp::auth_service
