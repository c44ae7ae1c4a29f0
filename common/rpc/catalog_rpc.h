#pragma once

#include "common/catalog/caller.h"
#include "common/catalog/catalog.h"
#include "common/rpc/rpc.h"

namespace gramps_mcp::rpc {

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
    absl::StatusOr<v1::Caller> caller = signer_.Verify(info.caller(), incoming.deadline().now());
    if (!caller.ok()) return ToGrpcStatus(caller.status());
    const catalog::Call call{.caller = *std::move(caller),
                             .signed_caller = info.caller(),
                             .client = info.client(),
                             .toolsets = {info.toolsets().begin(), info.toolsets().end()},
                             .deadline = incoming.deadline()};
    return Reply<Response>(work(call), response);
  }

 private:
  const catalog::Catalog& catalog_;
  const catalog::CallerSigner& signer_;
  const StopSignal& stop_;
};

}  // namespace gramps_mcp::rpc
