#pragma once

#include "cli/settings.h"

namespace gramps_mcp::cli {

RpcSettings ReadRpc(Variables& variables, Mode mode);

// A host:port at which to listen, or nothing if it is unset or "off".
std::optional<HostPort> ReadListenAddress(Variables& variables, const std::string& name);

}  // namespace gramps_mcp::cli
