#include "auth-service/oauth/clients.h"

#include "absl/algorithm/container.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "auth-service/oauth/redirects.h"
#include "common/base/crypto.h"

namespace gramps_mcp::auth_service {
namespace {

// A client's id holds its whole registration, and must fit into a URL.
constexpr size_t kLargestRegistration = 1500;
constexpr size_t kLongestClientName = 100;

std::string ClientNameIn(const Json& metadata) {
  const std::string& name = json::Text(json::At(metadata, "client_name"));
  return name.empty() ? "An unnamed client" : OneLine(Shorten(name, kLongestClientName));
}

absl::Status CheckRegistration(const Json& metadata, const std::string& method) {
  if (!metadata.is_object()) return Invalid("Send the client's metadata as a JSON object.");
  if (!absl::c_contains(kClientAuthMethods, method)) {
    return Invalid("token_endpoint_auth_method must be one of ",
                   absl::StrJoin(kClientAuthMethods, ", "), ".");
  }
  const Json& grants = json::At(metadata, "grant_types");
  if (!grants.empty() && !json::Holds(grants, "authorization_code")) {
    return Invalid("grant_types must include authorization_code.");
  }
  return absl::OkStatus();
}

absl::Status AddRedirectUris(const Json& uris, const SignInOptions& options,
                             v1::OAuthClient& client) {
  if (json::Items(uris).empty()) return Invalid("redirect_uris must list at least one URI.");
  for (const Json& uri : uris) {
    RETURN_IF_ERROR(CheckRedirectUri(json::Text(uri), options.app_schemes));
    client.add_redirect_uris(json::Text(uri));
  }
  if (client.ByteSizeLong() > kLargestRegistration) {
    return Invalid("The name and the redirect URIs may take ", kLargestRegistration, " bytes.");
  }
  return absl::OkStatus();
}

}  // namespace

bool Clients::IsDocument(std::string_view client_id) const {
  return options_.fetches_client_documents && client_id.starts_with("https://");
}

absl::StatusOr<WebResponse> Clients::Register(const WebRequest& request) {
  RETURN_IF_ERROR(registrations_.Take(request.raw().peer()));
  const Json metadata = ParseOrNull(request.raw().body());
  std::string method = json::Text(json::At(metadata, "token_endpoint_auth_method"));
  if (method.empty()) method = "client_secret_basic";
  if (const absl::Status valid = CheckRegistration(metadata, method); !valid.ok()) {
    return OAuthError(400, "invalid_client_metadata", valid.message());
  }
  v1::OAuthClient client;
  client.set_name(ClientNameIn(metadata));
  client.set_confidential(method != "none");
  client.set_salt(RandomHex(8));
  const Json& uris = json::At(metadata, "redirect_uris");
  if (const absl::Status valid = AddRedirectUris(uris, options_, client); !valid.ok()) {
    return OAuthError(400, "invalid_redirect_uri", valid.message());
  }
  const std::string id = tickets_.Issue(kClientTicket, client);
  Json accepted = {{"client_id", id},
                   {"client_id_issued_at", absl::ToUnixSeconds(clock_.TimeNow())},
                   {"client_name", client.name()},
                   {"redirect_uris", uris},
                   {"token_endpoint_auth_method", method},
                   {"grant_types", {"authorization_code", "refresh_token"}},
                   {"response_types", {"code"}},
                   {"scope", "mcp"}};
  if (client.confidential()) {
    accepted["client_secret"] = tickets_.Derive("client secret", id);
    accepted["client_secret_expires_at"] = 0;
  }
  return JsonResponse(201, accepted);
}

absl::StatusOr<v1::OAuthClient> Clients::Find(const WebRequest& request) {
  const std::string id = request.Field("client_id");
  if (!IsDocument(id)) {
    absl::StatusOr<v1::OAuthClient> client = tickets_.Read<v1::OAuthClient>(kClientTicket, id);
    if (client.ok()) return client;
    return Invalid(
        "This server does not know the client. Remove the server from your assistant and add it "
        "again, so that it registers anew.");
  }
  ASSIGN_OR_RETURN(const Json document,
                   documents_.Get(id, request.raw().peer(), request.deadline()));
  v1::OAuthClient client;
  client.set_name(ClientNameIn(document));
  for (const Json& uri : json::Items(json::At(document, "redirect_uris")))
    client.add_redirect_uris(json::Text(uri));
  return client;
}

absl::StatusOr<std::string> Clients::Authenticate(const WebRequest& request) const {
  std::string id = request.Field("client_id");
  std::string secret = request.Field("client_secret");
  if (std::string basic;
      absl::Base64Unescape(CredentialsIn(request.raw().authorization(), "Basic"), &basic) &&
      !basic.empty()) {
    const std::pair<std::string, std::string> halves =
        absl::StrSplit(basic, absl::MaxSplits(':', 1));
    id = UrlDecode(halves.first);
    secret = UrlDecode(halves.second);
  }
  if (IsDocument(id)) return id;  // It has no secret, and its code or token is tied to this id.
  const absl::StatusOr<v1::OAuthClient> client = tickets_.Read<v1::OAuthClient>(kClientTicket, id);
  if (!client.ok()) return absl::UnauthenticatedError("client_id is unknown. Register again.");
  if (client->confidential() && !SecretsEqual(secret, tickets_.Derive("client secret", id))) {
    return absl::UnauthenticatedError("client_secret is missing or wrong.");
  }
  return id;
}

}  // namespace gramps_mcp::auth_service
