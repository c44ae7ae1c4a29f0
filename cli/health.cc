#include "cli/commands.h"
#include "common/http/client.h"

namespace gramps_mcp::cli {

int CheckHealth(const Environment& environment) {
  Variables variables(environment);
  std::string host = variables.Text("MCP_HOST", "127.0.0.1");
  if (host == "0.0.0.0") host = "127.0.0.1";
  if (host == "::") host = "::1";
  const std::string url = absl::StrCat(
      "http://", JoinHostPort(host, variables.Integer("MCP_PORT", 8000, 0, 65535)), "/healthz");
  // An address keeps the request from a proxy.
  const absl::StatusOr<http::HttpReply> reply =
      http::MakeHttpClient("")->Send({.url = url, .address = host}, Deadline::In(absl::Seconds(5)));
  if (!reply.ok()) return ExitStatus(Prefixed(reply.status(), url, " does not answer: "));
  return ExitStatus(reply->status == 200 ? absl::OkStatus()
                                         : Invalid(url, " answers ", reply->status, "."));
}

}  // namespace gramps_mcp::cli
