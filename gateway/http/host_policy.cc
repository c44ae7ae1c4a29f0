#include "gateway/http/host_policy.h"

#include "absl/algorithm/container.h"
#include "common/base/url.h"

namespace gramps_mcp::gateway {

bool HostPolicy::Allows(const std::string& name) const {
  return IsLoopback(name) || absl::c_contains(names_, name);
}

bool HostPolicy::AllowsHost(std::string_view header) const {
  const std::optional<HostPort> authority = ParseHostPort(header);
  return authority && Allows(authority->host);
}

bool HostPolicy::AllowsOrigin(std::string_view header) const {
  const std::optional<Url> url = ParseUrl(header);
  return url && (url->scheme == "http" || url->scheme == "https") && url->user_info.empty() &&
         Allows(url->authority.host);
}

}  // namespace gramps_mcp::gateway
