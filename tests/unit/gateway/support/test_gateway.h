// A gateway over fake services, which takes HTTP requests without listening on a port.
#pragma once

#include <array>
#include <thread>

#include "gateway/http/routes.h"
#include "tests/unit/gateway/support/fake_services.h"

namespace gramps_mcp::gateway {

// A request that the gateway is serving on another thread.
class PendingRequest {
 public:
  PendingRequest(const HttpServer::Router& router, httplib::Request request, Clock& clock);
  ~PendingRequest();

  // Waits for the next server-sent event. Null at the end of the stream.
  Json NextEvent();

  void HangUp();

  // Waits for the end, and gives `status` and `headers`, and either the JSON `body` or the `events`
  // that are still unread.
  Json Finish();

 private:
  httplib::Request request_;
  httplib::Response response_;
  std::array<int, 2> sockets_{};  // The client's end, and the gateway's.
  port::WakeEvent no_lingering_;
  std::string received_;
  std::jthread server_;
};

class TestGateway {
 public:
  // `request` has a `body`, and may have a `method`, a `path` and `headers`. A null header is left
  // out, and a body that is a string is sent as it is.
  std::unique_ptr<PendingRequest> Begin(const Json& request);
  Json Send(const Json& request) { return Begin(request)->Finish(); }

  // A request that sends `message` as a client of `revision` would: in a new session, or with the
  // modern `_meta` and headers. The client can be asked questions unless `capabilities` differ.
  Json As(const std::string& revision, Json message,
          const Json& capabilities = {{"elicitation", Json::object()}});

  FakeServices fakes;
  Services services{fakes.channels(), absl::Seconds(50), fakes.stop, fakes.clock};

 private:
  Dispatcher dispatcher_{services, fakes.stop};
  HttpServer::Router router_ =
      MakeRouter({.allowed_hosts = {"mcp.example.org"}}, services, dispatcher_, fakes.stop);
};

// A JSON-RPC request with the id 1.
Json McpRequest(std::string_view method, std::string_view params = "{}");

// Checks the members that the JSON text `expected` names, at any depth; null stands for an absent
// one. Arrays must have the same length.
void ExpectParts(const Json& actual, std::string_view expected);

}  // namespace gramps_mcp::gateway
