#include "cli/rpc_settings.h"

#include "absl/strings/match.h"

namespace gramps_mcp::cli {
namespace {

std::optional<rpc::RpcTls> ReadRpcTls(Variables& variables) {
  rpc::RpcTls tls{.server_name = variables.Text("GRAMPS_MCP_RPC_TLS_NAME")};
  const std::array files = {std::pair("GRAMPS_MCP_RPC_TLS_CERT", &tls.certificate_file),
                            std::pair("GRAMPS_MCP_RPC_TLS_KEY", &tls.key_file),
                            std::pair("GRAMPS_MCP_RPC_TLS_CA", &tls.authority_file)};
  bool wanted = !tls.server_name.empty();
  for (const auto& [name, file] : files) {
    *file = variables.Text(name);
    wanted |= !file->empty();
  }
  if (!wanted) return std::nullopt;
  for (const auto& [name, file] : files) {
    if (absl::StrContains(ReadTextFile(*file).value_or(""), "-----BEGIN ")) continue;
    variables.Fault(name, "expected a PEM file. Mutual TLS needs _TLS_CERT, _TLS_KEY and _TLS_CA.");
  }
  return tls;
}

}  // namespace

std::optional<HostPort> ReadListenAddress(Variables& variables, const std::string& name) {
  const std::string text = variables.Text(name, "off");
  if (absl::EqualsIgnoreCase(text, "off")) return std::nullopt;
  std::optional<HostPort> address = ParseHostPort(text);
  if (address && address->port >= 0) return address;
  variables.Fault(name, "expected host:port, such as 127.0.0.1:9001.");
  return std::nullopt;
}

RpcSettings ReadRpc(Variables& variables, Mode mode) {
  RpcSettings rpc{.health = ReadListenAddress(variables, "GRAMPS_MCP_HEALTH_LISTEN"),
                  .tls = ReadRpcTls(variables)};
  for (const auto& [name, target] :
       {std::pair("GRAMPS_MCP_RPC_TREE", &rpc.tree), std::pair("GRAMPS_MCP_RPC_WRITE", &rpc.write),
        std::pair("GRAMPS_MCP_RPC_AUTH", &rpc.auth)}) {
    *target = variables.Text(name);
    if (mode == Mode::kGateway && target->empty()) {
      variables.Fault(name, "is required: that service's host:port.");
    }
  }
  const std::string listen = variables.Text("GRAMPS_MCP_RPC_LISTEN");
  if (mode <= Mode::kGateway) return rpc;
  rpc.listen = ParseHostPort(listen);
  if (!rpc.listen || rpc.listen->port < 0) {
    variables.Fault("GRAMPS_MCP_RPC_LISTEN", "expected host:port, such as 127.0.0.1:9001.");
  }
  return rpc;
}

}  // namespace gramps_mcp::cli
