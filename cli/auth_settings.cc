#include "cli/auth_settings.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "auth-service/membership/email.h"
#include "common/base/text.h"
#include "common/base/url.h"
#include "re2/re2.h"

namespace gramps_mcp::cli {
namespace {

std::string ReadUrl(Variables& variables, const std::string& name, const std::string& otherwise) {
  std::string url = CanonicalUrl(variables.Text(name, otherwise));
  if (!url.empty()) return url;
  variables.Fault(name, "expected an address such as https://mcp.example.org.");
  return otherwise;
}

bool IsSecureUrl(const std::string& url) { return IsSecure(ParseUrl(url).value_or(Url())); }

auth_service::SignInOptions ReadSignIn(Variables& variables) {
  auth_service::SignInOptions options;
  options.client_id = variables.Text("GOOGLE_CLIENT_ID");
  options.client_secret = variables.Text("GOOGLE_CLIENT_SECRET");
  options.issuer = ReadUrl(variables, "GRAMPS_MCP_OIDC_ISSUER", options.issuer);
  if (!IsSecureUrl(options.issuer)) {
    variables.Fault("GRAMPS_MCP_OIDC_ISSUER", "must use https, unless it is on loopback.");
  }
  std::string& path = options.callback_path;
  path = variables.Text("MCP_GOOGLE_REDIRECT_PATH", path);
  if (!path.starts_with('/')) path.insert(0, "/");
  if (!RE2::FullMatch(path, R"((/[\w~-][\w.~-]*)+/?)") ||
      RE2::FullMatch(path,
                     "/(mcp|upload|healthz|readyz|authorize|consent|token|register|revoke|account|"
                     "review(/call)?|undo|sign-in-again)/?")) {
    variables.Fault("MCP_GOOGLE_REDIRECT_PATH",
                    "expected a path that is not otherwise in use, such as /auth/callback.");
  }
  options.app_schemes = SplitCommas(absl::AsciiStrToLower(
      variables.Text("GRAMPS_MCP_REDIRECT_SCHEMES", absl::StrJoin(options.app_schemes, ","))));
  for (const std::string& scheme : options.app_schemes) {
    if (!RE2::FullMatch(scheme, R"([a-z][a-z0-9+.-]*)") ||
        RE2::FullMatch(scheme, "http|javascript|vbscript|data|blob|file")) {
      variables.Fault("GRAMPS_MCP_REDIRECT_SCHEMES", "expected the schemes of apps, such as ",
                      "cursor, not ", Quote(scheme), ".");
    }
  }
  options.fetches_client_documents =
      variables.Choice("GRAMPS_MCP_CLIENT_DOCUMENTS", {"on", "off"}) == 0;
  options.advertises_iss = variables.Choice("GRAMPS_MCP_ADVERTISE_ISS", {"on", "off"}) == 0;
  options.trusts_unverified_emails =
      variables.Choice("GRAMPS_MCP_TRUST_UNVERIFIED_EMAILS", {"off", "on"}) != 0;
  constexpr std::string_view kMicrosoftsPublicTenant = "9188040d-6c67-4c5b-b112-36a304b66dad";
  if (options.trusts_unverified_emails &&
      (options.issuer == auth_service::kGoogleIssuer ||
       absl::StrContains(options.issuer, kMicrosoftsPublicTenant))) {
    variables.Fault("GRAMPS_MCP_TRUST_UNVERIFIED_EMAILS",
                    "is refused with Google and with personal Microsoft accounts, where anybody "
                    "can open an account under any address.");
  }
  return options;
}

std::set<std::string> ReadAdmins(Variables& variables) {
  std::set<std::string> admins;
  for (const std::string& text : SplitCommas(variables.Text("GRAMPS_MCP_ADMIN_EMAILS"))) {
    if (std::string email = auth_service::CanonicalEmail(text); !email.empty()) {
      admins.insert(std::move(email));
    } else {
      variables.Fault("GRAMPS_MCP_ADMIN_EMAILS",
                      "expected e-mail addresses separated by commas, not ", Quote(text), ".");
    }
  }
  return admins;
}

void ChooseAuthMode(Variables& variables, Settings& settings) {
  enum { kAuto, kOff, kKeysOnly };
  auth_service::AuthOptions& auth = settings.auth;
  const int choice = variables.Choice("GRAMPS_MCP_AUTH", {"auto", "off", "keys"});
  settings.open_on_purpose = choice == kOff;
  const bool has_client = !auth.sign_in.client_id.empty();
  if (choice == kKeysOnly) auth.mode = auth_service::AuthMode::kKeys;
  if (choice == kAuto && has_client) auth.mode = auth_service::AuthMode::kSignIn;
  if (choice != kAuto && has_client) {
    settings.warnings.emplace_back("GRAMPS_MCP_AUTH overrides GOOGLE_CLIENT_ID: nobody signs in.");
  }
  for (const char* needs_client : {"GOOGLE_CLIENT_SECRET", "GRAMPS_MCP_OIDC_ISSUER"}) {
    if (has_client || variables.Text(needs_client).empty()) continue;
    variables.Fault("GOOGLE_CLIENT_ID", "is required, since ", needs_client, " is set.");
  }
  if (auth.mode == auth_service::AuthMode::kKeys &&
      auth.key_holders == auth_service::KeyHolders::kNobody) {
    variables.Fault("GRAMPS_MCP_KEYS", "off lets nobody in, since GRAMPS_MCP_AUTH is keys.");
  }
}

void CheckBaseUrl(Variables& variables, Settings& settings) {
  const auth_service::AuthOptions& auth = settings.auth;
  if (IsLoopback(ParseUrl(auth.base_url).value_or(Url()).authority.host)) return;
  if (settings.open_on_purpose) {
    variables.Fault("GRAMPS_MCP_AUTH",
                    "off is refused with a public MCP_BASE_URL. For a private network, unset that "
                    "and name the host in MCP_ALLOWED_HOSTS.");
  } else if (auth.mode == auth_service::AuthMode::kOpen) {
    settings.warnings.emplace_back(
        "MCP_BASE_URL is public and there is no sign-in: the proxy in front must keep strangers "
        "out.");
  } else if (auth.mode == auth_service::AuthMode::kSignIn && !IsSecureUrl(auth.base_url)) {
    variables.Fault("MCP_BASE_URL", "must use https for sign-in, unless it is on loopback.");
  } else if (!IsSecureUrl(auth.base_url)) {
    settings.warnings.emplace_back("MCP_BASE_URL does not use https, so keys travel in the clear.");
  }
}

}  // namespace

void ReadAuthSettings(Variables& variables, Mode mode, Settings& settings) {
  auth_service::AuthOptions& auth = settings.auth;
  const int port = settings.gateway.port == 0 ? 8000 : settings.gateway.port;
  auth.base_url = ReadUrl(variables, "MCP_BASE_URL", absl::StrCat("http://localhost:", port));
  auth.sign_in = ReadSignIn(variables);
  auth.admins = ReadAdmins(variables);
  auth.key_holders = static_cast<auth_service::KeyHolders>(
      variables.Choice("GRAMPS_MCP_KEYS", {"all", "admins", "off"}));
  auth.member_list_lifetime =
      absl::Seconds(variables.Integer("GRAMPS_MCP_GOOGLE_TOKEN_CACHE_TTL", 300, 0, 86'400));
  ChooseAuthMode(variables, settings);
  settings.gateway.api_key = variables.Text("GRAMPS_MCP_API_KEY");
  if (mode == Mode::kStdio) {
    // Whoever starts this process has the trees' passwords, so a key is only ever their own choice.
    auth.mode = settings.gateway.api_key.empty() ? auth_service::AuthMode::kOpen
                                                 : auth_service::AuthMode::kKeys;
    auth.base_url = "http://127.0.0.1";  // Where its pages are, whatever is set for HTTP.
  } else if (mode != Mode::kTreeService && mode != Mode::kWriteService) {
    CheckBaseUrl(variables, settings);
    if (auth.mode == auth_service::AuthMode::kOpen && !auth.admins.empty()) {
      settings.warnings.emplace_back(
          "GRAMPS_MCP_ADMIN_EMAILS has no effect without sign-in or GRAMPS_MCP_AUTH=keys.");
    }
  }
}

void CheckSignInSettings(Variables& variables, Settings& settings) {
  const auth_service::SignInOptions& sign_in = settings.auth.sign_in;
  if (!sign_in.client_id.empty() && sign_in.client_secret.empty()) {
    variables.Fault("GOOGLE_CLIENT_SECRET", "is required, since GOOGLE_CLIENT_ID is set.");
  }
  const StorageSettings& storage = settings.storage;
  if (settings.auth.mode == auth_service::AuthMode::kSignIn && storage.redis &&
      storage.secret.empty()) {
    settings.warnings.push_back(absl::StrCat(
        "GRAMPS_MCP_SECRET is unset, so sessions work only where ", storage.data_dir.string(),
        "/secret is, and as long as it lasts. Set it for containers and for several hosts."));
  }
}

}  // namespace gramps_mcp::cli
