#include "auth-service/oauth/token_endpoint.h"

namespace gramps_mcp::auth_service {
namespace {

absl::StatusOr<std::string> RequiredField(const WebRequest& request, std::string_view name) {
  std::string value = request.Field(name);
  if (value.empty()) return Invalid("The form lacks ", name, ".");
  return value;
}

}  // namespace

absl::StatusOr<WebResponse> TokenEndpoint::AsClient(const WebRequest& request,
                                                    const ForClient& answer) {
  absl::StatusOr<WebResponse> response = [&]() -> absl::StatusOr<WebResponse> {
    RETURN_IF_ERROR(request.CheckNoRepeats());
    if (request.raw().body().starts_with('{')) {
      return Invalid("Send a form (application/x-www-form-urlencoded), not JSON.");
    }
    const absl::StatusOr<std::string> client_id = clients_.Authenticate(request);
    if (client_id.ok()) return answer(*client_id);
    WebResponse refusal = OAuthError(401, "invalid_client", client_id.status().message());
    AddHeader(refusal, "WWW-Authenticate", "Basic realm=\"gramps-mcp\"");
    return refusal;
  }();
  if (response.ok() ? response->status() != 200 : absl::IsInvalidArgument(response.status())) {
    RETURN_IF_ERROR(failures_.Take(request.raw().peer()));
  }
  return response;
}

absl::StatusOr<TokenPair> TokenEndpoint::TokensFor(const WebRequest& request,
                                                   const std::string& client_id) {
  if (request.Field("grant_type") == "refresh_token") {
    ASSIGN_OR_RETURN(const std::string token, RequiredField(request, "refresh_token"));
    return sessions_.Refresh(token, client_id);
  }
  ASSIGN_OR_RETURN(const std::string code, RequiredField(request, "code"));
  ASSIGN_OR_RETURN(const std::string verifier, RequiredField(request, "code_verifier"));
  return sessions_.Redeem(code, client_id, verifier, request.Field("redirect_uri"));
}

absl::StatusOr<WebResponse> TokenEndpoint::Grant(const WebRequest& request) {
  return AsClient(request, [&](const std::string& client_id) -> absl::StatusOr<WebResponse> {
    ASSIGN_OR_RETURN(const std::string grant, RequiredField(request, "grant_type"));
    if (grant != "authorization_code" && grant != "refresh_token") {
      return OAuthError(400, "unsupported_grant_type", "Use authorization_code or refresh_token.");
    }
    if (!request.NamesThisServer())
      return OAuthError(400, "invalid_target", "resource is not this server.");
    const absl::StatusOr<TokenPair> tokens = TokensFor(request, client_id);
    if (absl::IsUnauthenticated(tokens.status())) {
      return OAuthError(400, "invalid_grant", tokens.status().message());
    }
    RETURN_IF_ERROR(tokens.status());
    return JsonResponse(200, {{"access_token", tokens->access},
                              {"token_type", "Bearer"},
                              {"expires_in", absl::ToInt64Seconds(kAccessTokenLifetime)},
                              {"refresh_token", tokens->refresh},
                              {"scope", "mcp"}});
  });
}

absl::StatusOr<WebResponse> TokenEndpoint::Revoke(const WebRequest& request) {
  return AsClient(request, [&](const std::string& client_id) -> absl::StatusOr<WebResponse> {
    ASSIGN_OR_RETURN(const std::string token, RequiredField(request, "token"));
    RETURN_IF_ERROR(sessions_.Revoke(token, client_id));
    return JsonResponse(200, Json::object());
  });
}

}  // namespace gramps_mcp::auth_service
