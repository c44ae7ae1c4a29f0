#pragma once

#include <string>
#include <vector>

namespace gramps_mcp::gateway {

// The address that rate limits count a request against: an IPv4 address, or an IPv6 /64 network,
// since one subscriber has a whole one. Each of the `trusted_proxies` has appended the address that
// it saw to `forwarded_for`; earlier entries come from the client and are not believed.
std::string PeerOf(const std::string& socket_address, const std::vector<std::string>& forwarded_for,
                   int trusted_proxies);

}  // namespace gramps_mcp::gateway
