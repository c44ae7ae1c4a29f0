#pragma once

#include <functional>
#include <string>

#include "common/base/deadline.h"
#include "gateway/mcp/json_rpc.h"
#include "gateway/services.h"

namespace gramps_mcp::gateway {

// How a transport lets a request speak to its client before the response.
class Outlet {
 public:
  virtual ~Outlet() = default;

  virtual void Send(const std::string& message) = 0;
  // Shows proxies that a quiet connection is still in use.
  virtual void KeepAlive() = 0;
  // Whether a response would reach nobody.
  virtual bool ClientIsGone() const = 0;
  virtual bool CanBeAnswered() const { return !ClientIsGone(); }
};

// One message's circumstances, the same for every transport and both eras.
struct Exchange {
  // The tree that a request with these arguments is for, as far as the gateway can tell.
  const std::string& TreeIn(const Json& arguments) const {
    const std::string& named = json::Text(json::At(arguments, "tree"));
    return named.empty() ? identity.answer.only_tree() : named;
  }

  const Identity& identity;
  v1::CallInfo info;
  std::string session;  // Tells one client's request ids from another's. May be empty.
  Outlet& outlet;
};

}  // namespace gramps_mcp::gateway
