#include "common/rpc/rpc.h"

namespace gramps_mcp::rpc {

grpc::Status ToGrpcStatus(const absl::Status& status) {
  if (status.ok()) return grpc::Status::OK;
  return {static_cast<grpc::StatusCode>(status.code()), std::string(status.message()),
          std::string(kAnsweredByService)};
}

absl::Status FromGrpcStatus(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

Deadline DeadlineOf(const grpc::ServerContext& context, const StopSignal& stop) {
  return Deadline(absl::FromChrono(context.deadline()),
                  [&] { return context.IsCancelled() || stop.grace_is_over(); });
}

void PassOnScope(grpc::ClientContext& context) {
  const RequestScope* request = RequestScope::Current();
  if (request == nullptr) return;
  context.AddMetadata("x-request-id", request->id());
  if (!request->traceparent().empty()) context.AddMetadata("traceparent", request->traceparent());
}

RequestScope ScopeOf(const grpc::ServerContext& context) {
  const auto header = [&](const char* name) {
    const auto found = context.client_metadata().find(name);
    if (found == context.client_metadata().end()) return std::string_view();
    return std::string_view(found->second.data(), found->second.size());
  };
  return {header("x-request-id"), header("traceparent")};
}

}  // namespace gramps_mcp::rpc
