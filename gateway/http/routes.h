#pragma once

#include "gateway/http/host_policy.h"
#include "gateway/http/server.h"
#include "gateway/mcp/dispatcher.h"

namespace gramps_mcp {

// The gateway's HTTP routes: /mcp, /healthz and /readyz. All references must outlive the handlers.
HttpServer::Handlers MakeRoutes(HostPolicy policy, Services& services, Dispatcher& dispatcher,
                                const StopSignal& stop);

}  // namespace gramps_mcp
