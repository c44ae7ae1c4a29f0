#include "gateway/http/request_origin.h"

#include "absl/strings/strip.h"
#include "common/base/url.h"

namespace gramps_mcp::gateway {

bool IsLocal(const httplib::Request& request, bool is_published) {
  const std::optional<HostPort> host = ParseHostPort(request.get_header_value("Host"));
  return host && IsLoopback(host->host) &&
         (is_published ||
          IsLoopback(std::string(absl::StripPrefix(request.remote_addr, "::ffff:")))) &&
         std::ranges::none_of(
             std::array{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP", "Via"},
             [&](const char* name) { return request.has_header(name); });
}

bool IsSameOrigin(const httplib::Request& request, std::string_view public_url) {
  const std::string origin = CanonicalUrl(request.get_header_value("Origin"));
  if (origin.empty() || request.get_header_value("Sec-Fetch-Site", "same-origin") != "same-origin")
    return false;
  if (!public_url.empty() && origin == OriginOf(public_url)) return true;
  // A proxy may have ended TLS, so the scheme is taken from the origin.
  return origin == CanonicalUrl(absl::StrCat(origin.substr(0, origin.find(':')), "://",
                                             request.get_header_value("Host")));
}

}  // namespace gramps_mcp::gateway
