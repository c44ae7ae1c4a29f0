#include "common/rpc/rpc.h"

#include <grpcpp/health_check_service_interface.h>

#include "absl/time/clock.h"

namespace gramps_mcp {
namespace {

constexpr int kMaxMessageBytes = 64 << 20;

grpc::ChannelArguments ChannelSettings() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return arguments;
}

}  // namespace

grpc::Status ToGrpcStatus(const absl::Status& status) {
  if (status.ok()) return grpc::Status::OK;
  return {static_cast<grpc::StatusCode>(status.code()), std::string(status.message()),
          std::string(kAnsweredByService)};
}

absl::Status FromGrpcStatus(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

std::shared_ptr<grpc::Channel> OpenChannel(const std::string& target) {
  return grpc::CreateCustomChannel(target, grpc::InsecureChannelCredentials(), ChannelSettings());
}

void StopSignal::Raise() { grace_end_ns_ = absl::ToUnixNanos(absl::Now() + kStopGrace); }

bool StopSignal::raised() const { return grace_end_ns_ != INT64_MAX; }

bool StopSignal::grace_is_over() const { return absl::GetCurrentTimeNanos() >= grace_end_ns_; }

Deadline DeadlineOf(const grpc::ServerContext& context, const StopSignal& stop) {
  return Deadline(absl::FromChrono(context.deadline()),
                  [&] { return context.IsCancelled() || stop.grace_is_over(); });
}

absl::StatusOr<std::unique_ptr<RpcServer>> RpcServer::Start(grpc::Service& service,
                                                            const std::string& address) {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::ServerBuilder builder;
  builder.RegisterService(&service).SetMaxReceiveMessageSize(kMaxMessageBytes);
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // With the default of two, a busy server starts and ends a thread for most calls.
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, 32);
  int port = 0;
  if (!address.empty()) builder.AddListeningPort(address, grpc::InsecureServerCredentials(), &port);
  std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  if (!server) {
    return absl::UnavailableError(absl::StrCat(
        "Cannot listen on ", address, ". Is it in use? GRAMPS_MCP_RPC_LISTEN sets the address."));
  }
  return std::make_unique<RpcServer>(std::move(server), port);
}

RpcServer::~RpcServer() { server_->Shutdown(); }

std::shared_ptr<grpc::Channel> RpcServer::InProcessChannel() {
  return server_->InProcessChannel(ChannelSettings());
}

}  // namespace gramps_mcp
