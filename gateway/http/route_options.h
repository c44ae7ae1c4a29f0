#pragma once

#include <string>
#include <vector>

namespace gramps_mcp::gateway {

struct RouteOptions {
  std::vector<std::string> allowed_hosts;  // Besides loopback.
  std::string public_url;                  // Empty unless clients reach us under one name.
  int trusted_proxies = 0;
  // Whether the port is a container's, published on its host's loopback. Local browsers then come
  // from another address.
  bool is_published = false;
  bool checks_credentials = false;  // Whether auth-service is expected to.
};

}  // namespace gramps_mcp::gateway
