#pragma once

#include <string>
#include <vector>

namespace gramps_mcp::gateway {

// Whom rate limits count a request against: an IPv4 address, or an IPv6 network, of which one party
// has a whole /64. Each of the `trusted_proxies` has added the address that it saw to the end of
// `forwarded_for`; whatever stands before those is the client's own word.
std::string PeerOf(const std::string& socket_address, const std::vector<std::string>& forwarded_for,
                   int trusted_proxies);

}  // namespace gramps_mcp::gateway
