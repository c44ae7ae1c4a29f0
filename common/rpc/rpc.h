// What every gRPC call here has in common.
#pragma once

#include <grpcpp/grpcpp.h>

#include "common/base/deadline.h"
#include "common/base/request_scope.h"
#include "common/rpc/stop_signal.h"

namespace gramps_mcp::rpc {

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

// A call's deadline, which also ends with the grace of a stop. Both must outlive it.
Deadline DeadlineOf(const grpc::ServerContext& context, const StopSignal& stop);

// These two carry the current request's id and trace across a call.
void PassOnScope(grpc::ClientContext& context);
RequestScope ScopeOf(const grpc::ServerContext& context);

}  // namespace gramps_mcp::rpc
