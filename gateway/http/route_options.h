#pragma once

#include <string>
#include <vector>

namespace gramps_mcp::gateway {

struct RouteOptions {
  std::vector<std::string> allowed_hosts;  // Besides loopback.
  int trusted_proxies = 0;
  bool guarded = false;  // Whether auth-service is expected to check credentials.
};

}  // namespace gramps_mcp::gateway
