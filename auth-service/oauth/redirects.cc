#include "auth-service/oauth/redirects.h"

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "common/base/text.h"
#include "common/base/url.h"

namespace gramps_mcp::auth_service {
namespace {

constexpr size_t kLongestRedirectUri = 500;

std::optional<std::string> WithoutLoopbackPort(const std::string& uri) {
  const std::optional<Url> url = ParseUrl(uri);
  if (!url || url->scheme != "http" || !url->user_info.empty() ||
      !IsLoopback(url->authority.host)) {
    return std::nullopt;
  }
  return absl::StrCat(url->authority.host, url->rest.starts_with('/') ? "" : "/", url->rest);
}

}  // namespace

absl::Status CheckRedirectUri(const std::string& uri, const std::vector<std::string>& app_schemes) {
  const std::optional<Url> url = ParseUrl(uri);
  if (!url || uri.size() > kLongestRedirectUri || !url->user_info.empty() ||
      absl::StrContains(uri, '#')) {
    return Invalid("The redirect URI ", Quote(uri), " must be an absolute URL of at most ",
                   kLongestRedirectUri, " characters, without a user name or a fragment.");
  }
  if (IsSecure(*url) || absl::c_contains(app_schemes, url->scheme)) return absl::OkStatus();
  return Invalid("The redirect URI ", Quote(uri),
                 " must use https, http on loopback, or a scheme in GRAMPS_MCP_REDIRECT_SCHEMES.");
}

bool RedirectUriMatches(const std::string& registered, const std::string& asked) {
  const std::optional<std::string> loopback = WithoutLoopbackPort(registered);
  return registered == asked || (loopback && loopback == WithoutLoopbackPort(asked));
}

}  // namespace gramps_mcp::auth_service
