#pragma once

#include "gateway/http/route_options.h"
#include "gateway/http/server.h"
#include "gateway/mcp/dispatcher.h"

namespace gramps_mcp {

// The gateway's HTTP routes: /mcp, /healthz, /readyz, and those of auth-service. All references
// must outlive the router.
HttpServer::Router MakeRouter(const RouteOptions& options, Services& services,
                              Dispatcher& dispatcher, const StopSignal& stop);

// Counts and logs each response, and sends clients elsewhere once a stop is announced.
HttpServer::Observer MakeObserver(const StopSignal& stop);

}  // namespace gramps_mcp
