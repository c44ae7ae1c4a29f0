#include "tests/unit/gateway/support/test_gateway.h"

#include <sys/socket.h>
#include <unistd.h>

#include "gateway/mcp/eras.h"

namespace gramps_mcp::gateway {
namespace {

Json PartsOf(const Json& actual, const Json& shape) {
  if (actual.is_object() && shape.is_object() && !shape.empty()) {
    Json parts = Json::object();
    for (const auto& [key, inner] : json::Members(shape))
      parts[key] = PartsOf(json::At(actual, key), inner);
    return parts;
  }
  Json parts = actual;
  for (size_t i = 0; i < std::min(json::Items(actual).size(), json::Items(shape).size()); ++i)
    parts[i] = PartsOf(actual[i], shape[i]);
  return parts;
}

}  // namespace

PendingRequest::PendingRequest(const HttpServer::Router& router, httplib::Request request,
                               Clock& clock)
    : request_(std::move(request)) {
  CHECK_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets_.data()), 0);
  no_lingering_.Signal();
  server_ = std::jthread([this, &router, &clock] {
    Connection connection(sockets_[1], no_lingering_, clock);
    if (const HttpServer::Handler handle = router(request_, response_, connection)) handle();
  });
}

PendingRequest::~PendingRequest() { close(sockets_[0]); }

void PendingRequest::HangUp() { shutdown(sockets_[0], SHUT_WR); }

Json PendingRequest::NextEvent() {
  while (true) {
    const size_t start = received_.find("\ndata: ");
    if (const size_t end = received_.find("\n\n", start); end != std::string::npos) {
      Json event = Json::parse(received_.substr(start + 7, end - start - 7));
      received_.erase(start, end - start);
      return event;
    }
    std::array<char, 4096> bytes{};
    const ssize_t size = read(sockets_[0], bytes.data(), bytes.size());
    if (size <= 0) return nullptr;
    received_.append(bytes.data(), size);
  }
}

Json PendingRequest::Finish() {
  Json events = Json::array();
  for (Json event; !(event = NextEvent()).is_null();) events.push_back(event);
  server_.join();
  if (absl::StrContains(received_, "text/event-stream"))
    return {{"status", 200}, {"events", events}};
  Json reply = {{"status", response_.status},
                {"body", ParseOrNull(response_.body)},
                {"headers", Json::object()}};
  for (const auto& [name, value] : response_.headers) reply["headers"][name] = value;
  return reply;
}

std::unique_ptr<PendingRequest> TestGateway::Begin(const Json& request) {
  Json whole = R"({"method":"POST","path":"/mcp","headers":{"Host":"localhost"},"body":""})"_json;
  whole["headers"].merge_patch(request.value("headers", Json::object()));
  httplib::Request http;
  http.method = json::Text(request.value("method", whole["method"]));
  http.path = json::Text(request.value("path", whole["path"]));
  const Json body = request.value("body", whole["body"]);
  http.body = body.is_string() ? json::Text(body) : Dump(body);
  for (const auto& [name, value] : json::Members(whole["headers"]))
    http.set_header(name, json::Text(value));
  return std::make_unique<PendingRequest>(router_, std::move(http), fakes.clock);
}

Json TestGateway::As(const std::string& revision, Json message, const Json& capabilities) {
  const Json client = {{"name", "tester"}};
  Json headers = {{"MCP-Protocol-Version", revision}};
  if (IsLegacyRevision(revision)) {
    Json initialize = McpRequest("initialize");
    initialize["params"] = {
        {"protocolVersion", revision}, {"capabilities", capabilities}, {"clientInfo", client}};
    headers["Mcp-Session-Id"] = Send({{"body", initialize}})["headers"]["Mcp-Session-Id"];
  } else if (message.is_object()) {
    Json& params = message["params"];
    params["_meta"]["io.modelcontextprotocol/protocolVersion"] = revision;
    params["_meta"]["io.modelcontextprotocol/clientCapabilities"] = capabilities;
    params["_meta"]["io.modelcontextprotocol/clientInfo"] = client;
    headers["Mcp-Method"] = message["method"];
    headers["Mcp-Name"] = json::At(params, params.contains("uri") ? "uri" : "name");
  }
  return {{"headers", headers}, {"body", message}};
}

Json McpRequest(std::string_view method, std::string_view params) {
  return {{"jsonrpc", "2.0"}, {"id", 1}, {"method", method}, {"params", Json::parse(params)}};
}

void ExpectParts(const Json& actual, std::string_view expected) {
  const Json shape = Json::parse(expected);
  EXPECT_EQ(Dump(PartsOf(actual, shape)), Dump(shape)) << Dump(actual);
}

}  // namespace gramps_mcp::gateway
