#pragma once

#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "common/base/status.h"
#include "gateway/http/connection.h"

namespace gramps_mcp::gateway {

// An HTTP/1.1 server with a thread for each connection. Refuses oversized and slow requests.
class HttpServer final : private httplib::Server {
 public:
  using Request = httplib::Request;
  using Response = httplib::Response;

  // A router sees a request before its body is read. It returns what is to fill in the response
  // once the body is there, or null if it has filled in a refusal.
  using Handler = std::function<void()>;
  using Router = std::function<Handler(const Request&, Response&, Connection&)>;

  // Sees each response, within its request's scope, and may still add headers. May be null.
  using Observer = std::function<void(const Request&, Response&, absl::Duration)>;

  // Serves until destroyed. Port 0 picks a free one. `clock` must outlive the server.
  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(const std::string& host, int port,
                                                           Router router, Observer observer,
                                                           Clock& clock);

  HttpServer(Router router, Observer observer, Clock& clock);
  ~HttpServer() override;  // Closes idle connections at once and waits for requests in progress.

  int port() const { return port_; }

 private:
  bool process_and_close_socket(socket_t socket) override;

  const Router router_;
  const Observer observer_;
  Clock& clock_;
  const port::WakeEvent stop_event_;
  int port_ = 0;
  std::thread acceptor_;
};

// Makes `response` a refusal whose body is a JSON-RPC error, which MCP clients show their users.
void Refuse(httplib::Response& response, int status, std::string_view reason);

}  // namespace gramps_mcp::gateway
