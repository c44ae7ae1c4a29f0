#pragma once

#include "auth-service/account.h"
#include "auth-service/authenticator.h"
#include "auth-service/oauth/token_endpoint.h"
#include "auth-service/page_access.h"

namespace gramps_mcp::auth_service {

// Checks credentials and serves the OAuth, account and review routes. A server that is open to
// everybody has none. Safe for concurrent use.
class AuthServer {
 public:
  // The references must outlive the server.
  struct Dependencies {
    const gramps::Trees& trees;  // With accounts that can list users.
    store::Store& store;
    Clock& clock;
    http::HttpClient& http;
    http::Resolver resolve = http::ResolveByDns;
  };

  AuthServer(AuthOptions options, std::string_view secret, const Dependencies& dependencies);

  const AuthOptions& options() const { return options_; }
  Authenticator& authenticator() { return authenticator_; }
  void FollowTrees() { membership_.FollowTrees(); }

  // Answers a request to an OAuth, account or review route. NOT_FOUND if the path is none.
  absl::StatusOr<WebResponse> Visit(const v1::VisitRequest& request, const Deadline& deadline);

 private:
  struct Route {
    std::string path;
    std::string_view method;
    bool is_page;  // Whether a failure is a page, not JSON.
    std::function<absl::StatusOr<WebResponse>(const WebRequest&)> answer;
  };

  std::vector<Route> MakeRoutes();
  std::vector<Route> MakeSignInRoutes();

  // Each member uses only those above it.
  const AuthOptions options_;
  const catalog::CallerSigner signer_;
  const Tickets tickets_;
  Membership membership_;
  Keys keys_;
  Sessions sessions_;
  Authenticator authenticator_;
  ClientDocuments documents_;
  Clients clients_;
  Provider provider_;
  SignIn sign_in_;
  TokenEndpoint token_endpoint_;
  const AccountPages account_;
  const PageAccess page_access_;
  const std::vector<Route> routes_;
};

}  // namespace gramps_mcp::auth_service
