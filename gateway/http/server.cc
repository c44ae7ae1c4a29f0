#include "gateway/http/server.h"

#include "common/base/log.h"
#include "common/base/mutex.h"
#include "common/base/request_scope.h"
#include "common/base/url.h"
#include "common/catalog/page_paths.h"
#include "gateway/mcp/json_rpc.h"
#include "gateway/thread_group.h"

namespace gramps_mcp::gateway {
namespace {

constexpr int kMaxConnections = 4096;
constexpr size_t kMaxHeaderBytes = 64 << 10;
constexpr int kIdleSeconds = 120;  // Longer than proxies keep theirs, so that they close first.

// cpp-httplib calls a handler on its connection's thread, but does not tell it which that is.
struct ConnectionState {
  Connection& connection;
  HttpServer::Handler handler;
  std::optional<RequestScope> scope;
  absl::Time start;
  bool last = false;  // Whether the connection ends with this response.
};
thread_local ConnectionState* current = nullptr;

class ThreadPerConnection final : public httplib::TaskQueue {
 public:
  bool enqueue(std::function<void()> serve) override { return threads_.Start(std::move(serve)); }
  void shutdown() override { threads_.AwaitAll(); }

 private:
  ThreadGroup threads_{kMaxConnections};
};

// Puts into words what cpp-httplib refused by itself.
void ExplainRefusal(const httplib::Request& /*request*/, httplib::Response& response) {
  current->last = true;
  if (!response.body.empty()) return;
  if (current->connection.sender_was_slow()) {
    Refuse(response, 408, "The request arrived too slowly.");
  } else if (response.status == 413 ||
             (current->handler && current->connection.has_used_its_bytes())) {
    Refuse(response, 413,
           absl::StrCat("Send at most ", kMaxMessageSize >> 20, " MB, as application/json."));
  } else {
    Refuse(response, response.status, httplib::status_message(response.status));
  }
}

}  // namespace

void Refuse(httplib::Response& response, int status, std::string_view reason) {
  response.status = status;
  response.set_content(
      ErrorMessage(nullptr, {status < 500 ? kInvalidRequest : kInternalError, std::string(reason)}),
      "application/json");
}

HttpServer::HttpServer(Router router, Observer observer, Clock& clock)
    : router_(std::move(router)), observer_(std::move(observer)), clock_(clock) {
  new_task_queue = [] { return new ThreadPerConnection; };
  set_tcp_nodelay(true);
  set_keep_alive_timeout(kIdleSeconds);
  set_payload_max_length(SIZE_MAX);  // Each request has its own budget, in `Connection`.
  // The default would let a second server share the port unnoticed.
  set_socket_options([](socket_t socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });
  set_pre_routing_handler([this](const Request& request, Response& response) {
    current->start = clock_.TimeNow();
    current->scope.emplace(request.get_header_value("X-Request-Id"),
                           request.get_header_value("traceparent"));
    response.set_header("X-Request-Id", current->scope->id());
    current->handler = router_(request, response, current->connection);
    if (!current->handler) return HandlerResponse::Handled;
    if (current->connection.expects_file() ||
        request.get_header_value_u64("Content-Length") <= kMaxMessageSize) {
      return HandlerResponse::Unhandled;
    }
    response.status = 413;
    return HandlerResponse::Handled;
  });
  set_post_routing_handler([this](const Request& request, Response& response) {
    if (observer_ && current->scope)
      observer_(request, response, clock_.TimeNow() - current->start);
    current->scope.reset();
    current->handler = nullptr;
    current->last |= response.get_header_value("Connection") == "close";
  });
  set_error_handler(Server::Handler(ExplainRefusal));
  set_exception_handler([](const Request& request, Response& response, const std::exception_ptr&) {
    Log(Level::kError, "A request for ", request.path, " failed unexpectedly.");
    Refuse(response, 500, "The server failed unexpectedly.");
  });
  Post(catalog::kUploadPath, [](const Request&, Response&, const httplib::ContentReader& reader) {
    current->connection.body_reader = &reader;
    current->handler();
    current->connection.body_reader = nullptr;
  });
  const Server::Handler handle = [](const Request& request, Response& response) {
    if (request.body.size() <= kMaxMessageSize) return current->handler();
    response.status = 413;
  };
  Get(".*", handle).Post(".*", handle).Options(".*", handle);
}

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(const std::string& host, int port,
                                                              Router router, Observer observer,
                                                              Clock& clock) {
  port::AllowOpenFiles(1 << 16);
  auto server = std::make_unique<HttpServer>(std::move(router), std::move(observer), clock);
  server->port_ =
      port == 0 ? server->bind_to_any_port(host) : (server->bind_to_port(host, port) ? port : -1);
  if (server->port_ < 0) {
    return absl::UnavailableError(
        absl::StrCat("Cannot listen on ", JoinHostPort(host, port), ". Is it in use?"));
  }
  server->acceptor_ = std::thread([raw = server.get()] { raw->listen_after_bind(); });
  server->wait_until_ready();
  return server;
}

HttpServer::~HttpServer() {
  stop();
  stop_event_.Signal();
  if (acceptor_.joinable()) acceptor_.join();
}

bool HttpServer::process_and_close_socket(socket_t socket) {
  Connection connection(socket, stop_event_, clock_);
  ConnectionState state{.connection = connection};
  current = &state;
  // Results are never served in ranges, and a client must not get a part of one.
  const auto ignore_ranges = [](Request& request) { request.ranges.clear(); };
  const std::string peer = connection.PeerAddress();
  bool closed = false;
  while (!closed && !state.last && !connection.taken_over() &&
         connection.AwaitRequest(absl::Seconds(kIdleSeconds), kMaxMessageSize + kMaxHeaderBytes)) {
    const bool last = svr_sock_ == INVALID_SOCKET;
    const bool served = process_request(connection, peer, 0, "", 0, last, closed, ignore_ranges);
    if (!connection.Flush() || !served || last) break;
  }
  current = nullptr;
  return true;
}

}  // namespace gramps_mcp::gateway
