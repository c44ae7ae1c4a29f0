#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gramps_mcp::gateway {

// The names under which this server may be reached. Checking `Host` and `Origin` against them keeps
// a web page in the user's browser from reaching a server on the user's own machine.
class HostPolicy {
 public:
  // Loopback is always allowed. `names` are in lower case and have no port.
  explicit HostPolicy(std::vector<std::string> names) : names_(std::move(names)) {}

  bool AllowsHost(std::string_view header) const;
  bool AllowsOrigin(std::string_view header) const;

 private:
  bool Allows(const std::string& name) const;

  std::vector<std::string> names_;
};

}  // namespace gramps_mcp::gateway
