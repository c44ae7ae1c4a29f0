#include "gateway/http/routes.h"

#include "common/base/text.h"
#include "gateway/http/mcp_endpoint.h"

namespace gramps_mcp {
namespace {

bool IsMcp(const httplib::Request& request) {
  return request.path == "/mcp" || request.path == "/mcp/";
}

bool IsProbe(const httplib::Request& request) {
  return (request.path == "/healthz" || request.path == "/readyz") &&
         (request.method == "GET" || request.method == "HEAD");
}

bool AcceptsJson(const httplib::Request& request) {
  return request.accept_content_types.empty() ||
         std::ranges::any_of(request.accept_content_types, [](const std::string& type) {
           return type == "application/json" || type == "application/*" || type == "*/*";
         });
}

void AllowBrowser(const httplib::Request& request, httplib::Response& response) {
  response.set_header("Access-Control-Allow-Origin", request.get_header_value("Origin"));
  response.set_header("Access-Control-Expose-Headers", "Mcp-Session-Id, WWW-Authenticate");
  response.set_header("Vary", "Origin");
  if (request.method != "OPTIONS") return;
  response.set_header("Access-Control-Allow-Methods", "GET, POST, DELETE");
  response.set_header("Access-Control-Allow-Headers",
                      "Authorization, Content-Type, MCP-Protocol-Version, Mcp-Method, Mcp-Name, "
                      "Mcp-Session-Id, X-API-Key, X-MCP-Toolsets");
}

bool Admit(const HostPolicy& policy, const httplib::Request& request, httplib::Response& response) {
  const auto refuse = [&](int status, const auto&... reason) {
    Refuse(response, status, absl::StrCat(reason...));
    return false;
  };
  // Orchestrators probe by address, and a probe's answer tells nothing.
  if (IsProbe(request)) return true;
  if (const std::string host = request.get_header_value("Host"); !policy.AllowsHost(host)) {
    return refuse(403, "The host ", Quote(host), " is not in MCP_ALLOWED_HOSTS.");
  }
  if (request.has_header("Origin")) {
    if (const std::string origin = request.get_header_value("Origin");
        !policy.AllowsOrigin(origin)) {
      return refuse(403, "The origin ", Quote(origin), " is not in MCP_ALLOWED_HOSTS.");
    }
    AllowBrowser(request, response);
  }
  if (!IsMcp(request)) return refuse(404, "Nothing is here. MCP is served at /mcp.");
  if (request.method == "OPTIONS") return true;
  if (request.method != "POST") {
    response.set_header("Allow", "POST, OPTIONS");
    return refuse(405, "Send MCP messages by POST.");
  }
  return AcceptsJson(request) || refuse(406, "The Accept header must allow application/json.");
}

}  // namespace

HttpServer::Handlers MakeRoutes(HostPolicy policy, Services& services, Dispatcher& dispatcher,
                                const StopSignal& stop) {
  return {
      .admit = std::bind_front(Admit, std::move(policy)),
      .handle =
          [&](const httplib::Request& request, httplib::Response& response,
              Connection& connection) {
            if (IsProbe(request)) {
              const bool well =
                  request.path == "/healthz" || (!stop.raised() && services.CheckReady().ok());
              response.status = well ? 200 : 503;
              response.set_content(well ? "ok\n" : "not ready\n", "text/plain");
            } else if (request.method == "OPTIONS") {
              response.status = 204;
            } else {
              ServeMcp(services, dispatcher, request, response, connection);
            }
          },
  };
}

}  // namespace gramps_mcp
