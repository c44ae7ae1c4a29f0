#include "auth-service/auth_server.h"

#include "absl/strings/str_join.h"
#include "auth-service/oauth/discovery.h"

namespace gramps_mcp::auth_service {
namespace {

WebResponse FailureResponse(const absl::Status& failure, bool is_page) {
  const v1::Refusal refusal = RefusalFor(failure);
  const bool temporary = refusal.status() >= 429;
  WebResponse response =
      is_page
          ? Notice(refusal.status(), temporary ? "Not just now" : "This cannot go on",
                   refusal.reason())
          : OAuthError(refusal.status(), temporary ? "temporarily_unavailable" : "invalid_request",
                       refusal.reason());
  response.mutable_headers()->MergeFrom(refusal.headers());
  return response;
}

// Clients put the path of the resource, or of the issuer, after a well-known one.
bool PathMatches(const std::string& route, std::string_view path) {
  return path == route || (route.starts_with("/.well-known/") && path.starts_with(route + "/"));
}

}  // namespace

AuthServer::AuthServer(AuthOptions options, std::string_view secret,
                       const Dependencies& dependencies)
    : options_(std::move(options)),
      signer_(secret),
      tickets_(secret, options_.McpUrl(), dependencies.clock),
      membership_(dependencies.trees, dependencies.store, dependencies.clock, options_),
      keys_(dependencies.store, dependencies.clock, options_),
      sessions_(tickets_, dependencies.store, dependencies.clock),
      authenticator_(options_, keys_, sessions_, membership_, dependencies.clock),
      documents_(dependencies.http, dependencies.resolve, dependencies.clock),
      clients_(tickets_, documents_, dependencies.clock, options_.sign_in),
      provider_(dependencies.http, dependencies.clock, options_),
      sign_in_({options_, tickets_, clients_, provider_, sessions_, membership_, dependencies.store,
                dependencies.clock}),
      token_endpoint_(clients_, sessions_, dependencies.clock),
      account_({options_, dependencies.trees, tickets_, sign_in_, sessions_, membership_, keys_,
                signer_, dependencies.clock}),
      routes_(MakeRoutes()) {}

std::vector<AuthServer::Route> AuthServer::MakeRoutes() {
  if (options_.mode != AuthMode::kSignIn) return {};
  const auto document = [](const Json& json) {
    return [response = JsonResponse(200, json)](const WebRequest&) { return response; };
  };
  constexpr bool kPage = true, kJson = false;
  return {
      {std::string(kResourceMetadataPath), "GET", kJson, document(ResourceMetadata(options_))},
      {std::string(kServerMetadataPath), "GET", kJson, document(ServerMetadata(options_))},
      {"/register", "POST", kJson, std::bind_front(&Clients::Register, &clients_)},
      {"/authorize", "GET", kPage, std::bind_front(&SignIn::Authorize, &sign_in_)},
      {"/consent", "POST", kPage, std::bind_front(&SignIn::Consent, &sign_in_)},
      {options_.sign_in.callback_path, "GET", kPage, std::bind_front(&SignIn::Callback, &sign_in_)},
      {"/token", "POST", kJson, std::bind_front(&TokenEndpoint::Grant, &token_endpoint_)},
      {"/revoke", "POST", kJson, std::bind_front(&TokenEndpoint::Revoke, &token_endpoint_)},
      {"/account", "GET", kPage, std::bind_front(&AccountPages::Show, &account_)},
      {"/account", "POST", kPage, std::bind_front(&AccountPages::Submit, &account_)},
  };
}

absl::StatusOr<WebResponse> AuthServer::Visit(const v1::VisitRequest& request,
                                              const Deadline& deadline) {
  std::vector<std::string_view> methods;
  for (const Route& route : routes_) {
    if (!PathMatches(route.path, request.path())) continue;
    methods.push_back(route.method);
    if (route.method != request.method()) continue;
    absl::StatusOr<WebResponse> response = route.answer(WebRequest(request, options_, deadline));
    return response.ok() ? *std::move(response) : FailureResponse(response.status(), route.is_page);
  }
  if (methods.empty()) return absl::NotFoundError("There is no such route.");
  const std::string allowed = absl::StrJoin(methods, ", ");
  WebResponse response = OAuthError(405, "invalid_request", absl::StrCat("Use ", allowed, "."));
  AddHeader(response, "Allow", allowed);
  return response;
}

}  // namespace gramps_mcp::auth_service
