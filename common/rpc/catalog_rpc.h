#pragma once

#include "common/catalog/caller.h"
#include "common/catalog/catalog.h"
#include "common/rpc/rpc.h"

namespace gramps_mcp::rpc {

inline absl::StatusOr<catalog::Call> VerifiedCall(const catalog::CallerSigner& signer,
                                                  const v1::CallInfo& info,
                                                  const Deadline& deadline) {
  ASSIGN_OR_RETURN(v1::Caller caller, signer.Verify(info.caller(), deadline.now()));
  return catalog::Call{.caller = std::move(caller),
                       .signed_caller = info.caller(),
                       .client = info.client(),
                       .toolsets = {info.toolsets().begin(), info.toolsets().end()},
                       .deadline = deadline};
}

// What the RPC CallTool does, on the caller's own thread. Like gRPC, it contains an exception.
inline absl::StatusOr<v1::CallToolResponse> CallToolDirectly(const catalog::Catalog& catalog,
                                                             const catalog::CallerSigner& signer,
                                                             const v1::CallToolRequest& request,
                                                             const Deadline& deadline) {
  ASSIGN_OR_RETURN(const catalog::Call call, VerifiedCall(signer, request.info(), deadline));
  try {
    return catalog.CallTool(call, request);
  } catch (const std::exception&) {
    return absl::UnknownError("The tool failed unexpectedly.");
  }
}

// Serves a catalog as the calls that tree-service and write-service have in common.
template <typename Service>
class CatalogRpc : public Service::Service {
 public:
  // All three must outlive this object.
  CatalogRpc(const catalog::Catalog& catalog, const catalog::CallerSigner& signer,
             const StopSignal& stop)
      : catalog_(catalog), signer_(signer), stop_(stop) {}

  grpc::Status ListCatalog(grpc::ServerContext* context, const v1::ListCatalogRequest* request,
                           v1::ListCatalogResponse* response) override {
    return Serve(*context, request->info(), response,
                 [&](const catalog::Call& call) -> absl::StatusOr<v1::ListCatalogResponse> {
                   if (request->prompts()) return catalog_.ListPrompts(call);
                   return request->tools() ? catalog_.ListTools(call)
                                           : catalog_.ListResources(call);
                 });
  }

  grpc::Status CallTool(grpc::ServerContext* context, const v1::CallToolRequest* request,
                        v1::CallToolResponse* response) override {
    return Serve(*context, request->info(), response,
                 [&](const catalog::Call& call) { return catalog_.CallTool(call, *request); });
  }

  grpc::Status ReadResource(grpc::ServerContext* context, const v1::ReadResourceRequest* request,
                            v1::ReadResourceResponse* response) override {
    return Serve(*context, request->info(), response, [&](const catalog::Call& call) {
      return catalog_.ReadResource(call, request->uri());
    });
  }

 protected:
  const catalog::Catalog& catalog() const { return catalog_; }
  const StopSignal& stop() const { return stop_; }

  // Verifies the caller, then does `work` under the call's deadline.
  template <typename Response, typename Work>
  grpc::Status Serve(const grpc::ServerContext& context, const v1::CallInfo& info,
                     Response* response, const Work& work) const {
    const IncomingCall incoming(context, stop_);
    const absl::StatusOr<catalog::Call> call = VerifiedCall(signer_, info, incoming.deadline());
    return call.ok() ? Reply<Response>(work(*call), response) : ToGrpcStatus(call.status());
  }

 private:
  const catalog::Catalog& catalog_;
  const catalog::CallerSigner& signer_;
  const StopSignal& stop_;
};

}  // namespace gramps_mcp::rpc
