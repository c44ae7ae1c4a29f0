#include "gateway/http/peer.h"

#include <arpa/inet.h>

#include "common/base/url.h"

namespace gramps_mcp::gateway {

std::string PeerOf(const std::string& socket_address, const std::vector<std::string>& forwarded_for,
                   int trusted_proxies) {
  std::string address = trusted_proxies > 0 && std::ssize(forwarded_for) >= trusted_proxies
                            ? forwarded_for[forwarded_for.size() - trusted_proxies]
                            : socket_address;
  if (const std::optional<HostPort> with_port = ParseHostPort(address)) address = with_port->host;
  in6_addr ip{};
  if (inet_pton(AF_INET6, address.c_str(), &ip) != 1 &&
      inet_pton(AF_INET6, ("::ffff:" + address).c_str(), &ip) != 1) {
    return "unknown";
  }
  if (!IN6_IS_ADDR_V4MAPPED(&ip)) std::fill_n(ip.s6_addr + 8, 8, 0);
  std::array<char, INET6_ADDRSTRLEN> text{};
  return inet_ntop(AF_INET6, &ip, text.data(), text.size());
}

}  // namespace gramps_mcp::gateway
