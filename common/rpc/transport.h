// How the parts reach each other across processes.
#pragma once

#include <grpcpp/generic/callback_generic_service.h>
#include <grpcpp/grpcpp.h>

#include <memory>
#include <optional>
#include <string>

#include "common/base/status.h"

namespace gramps_mcp::rpc {

// Mutual TLS. The files are PEM, and are read again when they change.
struct RpcTls {
  std::string certificate_file;
  std::string key_file;
  std::string authority_file;
  std::string server_name;  // What a service's certificate must name. Empty: its target's host.
};

// Under `Balancing::kByAffinity`, calls with the same value in this header go to the same server.
inline constexpr const char* kAffinityHeader = "x-gramps-mcp-affinity";

enum class Balancing { kByAffinity, kRoundRobin };

// Turns on what `Balancing::kByAffinity` needs. Call it before any thread starts.
void PrepareRpc();

// A channel to all the servers that `target` resolves to. It connects, and reconnects, as needed.
// With `keepalive`, calls fail when their server stops answering pings. Commits must go without.
std::shared_ptr<grpc::Channel> OpenChannel(const std::string& target, Balancing balancing,
                                           bool keepalive, const std::optional<RpcTls>& tls);

// Serves one service, with the gRPC health service beside it.
class RpcServer {
 public:
  // With an empty `address` it serves `InProcessChannel` alone. With a null `service` it serves
  // health alone; otherwise that must outlive it.
  static absl::StatusOr<std::unique_ptr<RpcServer>> Start(grpc::Service* service,
                                                          const std::string& address,
                                                          const std::optional<RpcTls>& tls);

  ~RpcServer();  // Waits for the calls in progress.

  int port() const { return port_; }
  std::shared_ptr<grpc::Channel> InProcessChannel();
  void ReportNotServing();

 private:
  grpc::CallbackGenericService placeholder_;  // gRPC starts no server without some service.
  std::unique_ptr<grpc::Server> server_;
  int port_ = 0;
};

}  // namespace gramps_mcp::rpc
