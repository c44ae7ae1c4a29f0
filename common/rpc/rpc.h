// What every gRPC client and server here has in common.
#pragma once

#include <grpcpp/grpcpp.h>

#include <atomic>
#include <memory>
#include <string>

#include "common/base/deadline.h"

namespace gramps_mcp {

// How long calls in progress may go on once a process is told to stop. Commits take what they need.
inline constexpr absl::Duration kStopGrace = absl::Seconds(2);

// The details of every error that a service returns, which tell it from a failure of the transport.
inline constexpr std::string_view kAnsweredByService = "gramps-mcp";

grpc::Status ToGrpcStatus(const absl::Status& status);
absl::Status FromGrpcStatus(const grpc::Status& status);

template <typename Response>
grpc::Status Reply(absl::StatusOr<Response> result, Response* response) {
  if (!result.ok()) return ToGrpcStatus(result.status());
  *response = *std::move(result);
  return grpc::Status::OK;
}

// A channel to a service in another process. It connects, and reconnects, as needed.
std::shared_ptr<grpc::Channel> OpenChannel(const std::string& target);

// Tells the calls of a process when to wind up. Safe for concurrent use.
class StopSignal {
 public:
  void Raise();
  bool raised() const;
  bool grace_is_over() const;

 private:
  std::atomic<int64_t> grace_end_ns_ = INT64_MAX;
};

// A call's deadline, which also ends with the grace of a stop. Both must outlive it.
Deadline DeadlineOf(const grpc::ServerContext& context, const StopSignal& stop);

// Serves one service, with the gRPC health service beside it.
class RpcServer {
 public:
  // With an empty `address` it serves `InProcessChannel` alone. `service` must outlive it.
  static absl::StatusOr<std::unique_ptr<RpcServer>> Start(grpc::Service& service,
                                                          const std::string& address);

  explicit RpcServer(std::unique_ptr<grpc::Server> server, int port)
      : server_(std::move(server)), port_(port) {}
  ~RpcServer();  // Waits for the calls in progress.

  int port() const { return port_; }
  std::shared_ptr<grpc::Channel> InProcessChannel();

 private:
  std::unique_ptr<grpc::Server> server_;
  int port_;
};

}  // namespace gramps_mcp
