#include "common/base/url.h"

#include <arpa/inet.h>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "re2/re2.h"

namespace gramps_mcp {

std::optional<HostPort> ParseHostPort(std::string_view text) {
  static const LazyRE2 kHostPort = {R"((?:([\w.-]+)|\[([[:xdigit:]:.]+)\])(?::(\d{1,5}))?)"};
  std::string name, address, port;
  if (!RE2::FullMatch(text, *kHostPort, &name, &address, &port)) return std::nullopt;
  HostPort parsed{.host = absl::AsciiStrToLower(name + address)};
  if (!port.empty() && (!absl::SimpleAtoi(port, &parsed.port) || parsed.port > 65535)) {
    return std::nullopt;
  }
  return parsed;
}

std::optional<Url> ParseUrl(std::string_view text) {
  static const LazyRE2 kUrl = {R"(([[:alpha:]][\w+.-]*)://(?:([^/?#\s]*)@)?([^/?#]*)([!-~]*))"};
  Url url;
  std::string authority;
  if (!RE2::FullMatch(text, *kUrl, &url.scheme, &url.user_info, &authority, &url.rest)) {
    return std::nullopt;
  }
  std::optional<HostPort> host_port = ParseHostPort(authority);
  if (!host_port) return std::nullopt;
  absl::AsciiStrToLower(&url.scheme);
  url.authority = *std::move(host_port);
  return url;
}

std::string CanonicalUrl(std::string_view text) {
  std::optional<Url> url = ParseUrl(text);
  if (!url || (url->scheme != "http" && url->scheme != "https") || !url->user_info.empty() ||
      url->rest.find_first_of("?#\"\\") != std::string::npos) {
    return "";
  }
  const int usual = url->scheme == "https" ? 443 : 80;
  const auto& [host, port] = url->authority;
  const std::string authority = JoinHostPort(host, port < 0 ? usual : port);
  while (url->rest.ends_with('/')) url->rest.pop_back();
  return absl::StrCat(url->scheme, "://", absl::StripSuffix(authority, absl::StrCat(":", usual)),
                      url->rest);
}

std::string JoinHostPort(std::string_view host, int port) {
  return absl::StrContains(host, ':') ? absl::StrCat("[", host, "]:", port)
                                      : absl::StrCat(host, ":", port);
}

bool IsSecure(const Url& url) {
  return url.scheme == "https" || (url.scheme == "http" && IsLoopback(url.authority.host));
}

bool IsLoopback(const std::string& host) {
  in_addr address{};
  return host == "localhost" || host == "::1" ||
         (inet_pton(AF_INET, host.c_str(), &address) == 1 && ntohl(address.s_addr) >> 24 == 127);
}

}  // namespace gramps_mcp
