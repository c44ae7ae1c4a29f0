#include "auth-service/oauth/discovery.h"

#include "auth-service/oauth/clients.h"

namespace gramps_mcp::auth_service {

Json ResourceMetadata(const AuthOptions& options) {
  return {{"resource", options.McpUrl()},
          {"resource_name", "gramps-mcp"},
          {"authorization_servers", {options.base_url}},
          {"scopes_supported", {"mcp"}},
          {"bearer_methods_supported", {"header"}}};
}

Json ServerMetadata(const AuthOptions& options) {
  return {{"issuer", options.base_url},
          {"authorization_endpoint", options.base_url + "/authorize"},
          {"token_endpoint", options.base_url + "/token"},
          {"registration_endpoint", options.base_url + "/register"},
          {"revocation_endpoint", options.base_url + "/revoke"},
          {"response_types_supported", {"code"}},
          {"grant_types_supported", {"authorization_code", "refresh_token"}},
          {"code_challenge_methods_supported", {"S256"}},
          {"scopes_supported", {"mcp"}},
          {"token_endpoint_auth_methods_supported", kClientAuthMethods},
          {"revocation_endpoint_auth_methods_supported", kClientAuthMethods},
          {"client_id_metadata_document_supported", options.sign_in.fetches_client_documents},
          {"authorization_response_iss_parameter_supported", options.sign_in.advertises_iss}};
}

}  // namespace gramps_mcp::auth_service
