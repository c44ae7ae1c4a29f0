// What every gRPC call here has in common.
#pragma once

#include <grpcpp/grpcpp.h>

#include "common/base/deadline.h"
#include "common/base/polled_stop.h"
#include "common/base/request_scope.h"
#include "common/rpc/stop_signal.h"

namespace gramps_mcp::rpc {

// Every error that a service returns has these details, which a failure of the transport lacks.
inline constexpr std::string_view kAnsweredByService = "gramps-mcp";

grpc::Status ToGrpcStatus(const absl::Status& status);
absl::Status FromGrpcStatus(const grpc::Status& status);

template <typename Response>
grpc::Status Reply(absl::StatusOr<Response> result, Response* response) {
  if (!result.ok()) return ToGrpcStatus(result.status());
  *response = *std::move(result);
  return grpc::Status::OK;
}

// Sends the current request's id and trace along with an outgoing call.
void PassOnScope(grpc::ClientContext& context);

// A handler makes one of these on its stack. It enters the scope of the caller's request, and
// watches for the call to be cancelled.
class IncomingCall {
 public:
  IncomingCall(const grpc::ServerContext& context, const StopSignal& stop);

  // Cancelled when the caller gives up, or when the grace period of a shutdown ends.
  const Deadline& deadline() const { return deadline_; }

 private:
  const RequestScope scope_;
  const PolledStop cancelled_;  // gRPC's synchronous API gives no notice of a cancellation.
  const Deadline deadline_;
};

}  // namespace gramps_mcp::rpc
