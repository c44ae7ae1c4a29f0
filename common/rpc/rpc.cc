#include "common/rpc/rpc.h"

namespace gramps_mcp::rpc {
namespace {

std::string_view Metadata(const grpc::ServerContext& context, const char* name) {
  const auto found = context.client_metadata().find(name);
  if (found == context.client_metadata().end()) return {};
  return {found->second.data(), found->second.size()};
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

void PassOnScope(grpc::ClientContext& context) {
  const RequestScope* request = RequestScope::Current();
  if (request == nullptr) return;
  context.AddMetadata("x-request-id", request->id());
  if (!request->traceparent().empty()) context.AddMetadata("traceparent", request->traceparent());
}

IncomingCall::IncomingCall(const grpc::ServerContext& context, const StopSignal& stop)
    : scope_(Metadata(context, "x-request-id"), Metadata(context, "traceparent")),
      cancelled_([&context] { return context.IsCancelled(); }),
      deadline_(
          stop.EndOfGrace().By(absl::FromChrono(context.deadline())).Until(cancelled_.token())) {}

}  // namespace gramps_mcp::rpc
