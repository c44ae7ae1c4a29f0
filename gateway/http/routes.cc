#include "gateway/http/routes.h"

#include "common/base/log.h"
#include "common/base/text.h"
#include "common/catalog/page_paths.h"
#include "common/metrics/metrics.h"
#include "gateway/http/host_policy.h"
#include "gateway/http/mcp_endpoint.h"
#include "gateway/http/peer.h"
#include "gateway/http/request_origin.h"
#include "gateway/http/upload_endpoint.h"
#include "gateway/http/web_endpoint.h"

namespace gramps_mcp::gateway {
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
                      "Mcp-Session-Id, X-API-Key, X-MCP-Toolsets, X-Request-Id, traceparent");
}

template <typename... Parts>
HttpServer::Handler Refused(httplib::Response& response, int status, const Parts&... reason) {
  Refuse(response, status, absl::StrCat(reason...));
  return nullptr;
}

class Router {
 public:
  Router(const RouteOptions& options, Services& services, Dispatcher* dispatcher,
         const rpc::StopSignal& stop)
      : options_(options),
        hosts_(options.allowed_hosts),
        services_(services),
        dispatcher_(dispatcher),
        stop_(stop) {}

  HttpServer::Handler operator()(const httplib::Request& request, httplib::Response& response,
                                 Connection& connection) const {
    // Orchestrators probe by address, so their Host is not checked. The answer reveals nothing.
    if (IsProbe(request)) {
      return [this, &request, &response] { AnswerProbe(request, response); };
    }
    if (const std::string host = request.get_header_value("Host"); !hosts_.AllowsHost(host)) {
      return Refused(response, 403, "The host ", Quote(host), " is not in MCP_ALLOWED_HOSTS.");
    }
    if (request.has_header("Origin")) {
      if (const std::string origin = request.get_header_value("Origin");
          !hosts_.AllowsOrigin(origin)) {
        if (IsPersonalPage(request)) {
          RefuseVisitor(absl::PermissionDeniedError(catalog::kNotFromOurPages), request, response);
          return nullptr;
        }
        return Refused(response, 403, "The origin ", Quote(origin),
                       " is not in MCP_ALLOWED_HOSTS.");
      }
      // No other origin may read a person's pages, not even one on loopback.
      if (!IsPersonalPage(request)) AllowBrowser(request, response);
    }
    if (dispatcher_ != nullptr && IsMcp(request) && request.method != "OPTIONS")
      return ForMcp(request, response, connection);
    if (request.path == catalog::kUploadPath && request.method != "OPTIONS")
      return RouteUpload(services_, request, response, connection);
    const size_t limit =
        request.path == catalog::kReviewCallPath ? kMaxReviewCallSize : kMaxFormSize;
    if (request.get_header_value_u64("Content-Length") > limit) {
      return Refused(response, 413, "Send at most ", limit >> 10,
                     " KB here. MCP is served at /mcp.");
    }
    connection.AllowAtMost(2 * limit);  // This limits a chunked body too.
    if (request.method == "OPTIONS") return [&response] { response.status = 204; };
    return [this, &request, &response] {
      ServeWeb(services_, options_, Peer(request), request, response);
    };
  }

 private:
  void AnswerProbe(const httplib::Request& request, httplib::Response& response) const {
    const bool healthy =
        request.path == "/healthz" ||
        (!stop_.announced() && services_.CheckReady(options_.checks_credentials).ok());
    response.status = healthy ? 200 : 503;
    response.set_content(healthy ? "ok\n" : "not ready\n", "text/plain");
  }

  HttpServer::Handler ForMcp(const httplib::Request& request, httplib::Response& response,
                             Connection& connection) const {
    v1::AuthenticateRequest credentials;
    credentials.set_authorization(request.get_header_value("Authorization"));
    credentials.set_api_key(request.get_header_value("X-API-Key"));
    credentials.set_peer(Peer(request));
    credentials.set_guarded(options_.checks_credentials);
    Identity identity =
        services_.Authenticate(std::move(credentials), Deadline::Never(services_.clock()));
    if (identity.answer.has_refusal()) {
      const v1::Refusal& refusal = identity.answer.refusal();
      SetHeaders(refusal.headers(), response);
      return Refused(response, refusal.status(), refusal.reason());
    }
    if (request.method != "POST") {
      response.set_header("Allow", "POST, OPTIONS");
      return Refused(response, 405, "Send MCP messages by POST.");
    }
    if (!AcceptsJson(request)) {
      return Refused(response, 406, "The Accept header must allow application/json.");
    }
    return [&, this, identity = std::move(identity)] {
      ServeMcp(*dispatcher_, identity, PagesUrlFor(request), request, response, connection);
    };
  }

  // `Host` has been checked, and is the name under which this user reaches us.
  PagesUrl PagesUrlFor(const httplib::Request& request) const {
    if (!options_.checks_credentials && !IsLocal(request)) return nullptr;
    return [this, &request] {
      if (options_.checks_credentials && !options_.public_url.empty()) return options_.public_url;
      const bool is_https = request.get_header_value("X-Forwarded-Proto").starts_with("https");
      return absl::StrCat(is_https ? "https://" : "http://", request.get_header_value("Host"));
    };
  }

  std::string Peer(const httplib::Request& request) const {
    std::string forwarded;
    for (auto [header, end] = request.headers.equal_range("X-Forwarded-For"); header != end;
         ++header) {
      absl::StrAppend(&forwarded, header->second, ",");
    }
    return PeerOf(request.remote_addr, SplitCommas(forwarded), options_.trusted_proxies);
  }

  RouteOptions options_;
  HostPolicy hosts_;
  Services& services_;
  Dispatcher* dispatcher_;  // Null if only pages are served.
  const rpc::StopSignal& stop_;
};

}  // namespace

HttpServer::Router MakeRouter(const RouteOptions& options, Services& services,
                              Dispatcher& dispatcher, const rpc::StopSignal& stop) {
  return Router(options, services, &dispatcher, stop);
}

HttpServer::Router MakePagesRouter(const RouteOptions& options, Services& services,
                                   const rpc::StopSignal& stop) {
  return Router(options, services, nullptr, stop);
}

HttpServer::Observer MakeObserver(const rpc::StopSignal& stop) {
  return
      [&stop](const httplib::Request& request, httplib::Response& response, absl::Duration time) {
        static auto& requests =
            metrics::Counters("gramps_mcp_http_requests_total", "HTTP requests, but probes.");
        if (stop.announced()) {
          response.headers.erase("Keep-Alive");
          if (!response.has_header("Connection")) response.set_header("Connection", "close");
        }
        if (IsProbe(request)) return;
        requests
            .Add({{"route", IsMcp(request) ? "mcp" : "other"},
                  {"status", absl::StrCat(response.status)}})
            .Increment();
        // The query is left out, since it may hold an OAuth code.
        if (IsLogged(LevelOfCalls()))
          Log(LevelOfCalls(), request.method, " ", Quote(request.path), ": ", response.status,
              " in ", absl::ToDoubleMilliseconds(time), " ms");
      };
}

}  // namespace gramps_mcp::gateway
