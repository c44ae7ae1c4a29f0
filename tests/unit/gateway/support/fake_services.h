// Stand-ins for the three services: real catalogs with toy tools, behind in-process gRPC.
#pragma once

#include <semaphore>

#include "common/rpc/catalog_rpc.h"
#include "gateway/services.h"
#include "tests/support/test_support.h"

namespace gramps_mcp::gateway {

template <typename Service>
class FakeCatalogService : public rpc::CatalogRpc<Service> {
 public:
  using Base = rpc::CatalogRpc<Service>;
  using Base::Base;

  grpc::Status ListCatalog(grpc::ServerContext* context, const v1::ListCatalogRequest* request,
                           v1::ListCatalogResponse* response) override {
    const bool fails = ++listings <= failing_listings;
    if (down || fails) return {grpc::UNAVAILABLE, "it is down"};
    return Base::ListCatalog(context, request, response);
  }
  grpc::Status CallTool(grpc::ServerContext* context, const v1::CallToolRequest* request,
                        v1::CallToolResponse* response) override {
    ++calls;
    if (down) return {grpc::UNAVAILABLE, "it is down"};
    return Base::CallTool(context, request, response);
  }

  std::atomic<bool> down = false;
  std::atomic<int> failing_listings = 0;  // So many of the first listings fail.
  std::atomic<int> listings = 0;
  std::atomic<int> calls = 0;
};

class FakeTreeService final : public FakeCatalogService<v1::TreeService> {
 public:
  using FakeCatalogService::FakeCatalogService;

  grpc::Status GetPrompt(grpc::ServerContext* context, const v1::GetPromptRequest* request,
                         v1::GetPromptResponse* response) override;
  grpc::Status Complete(grpc::ServerContext* context, const v1::CompleteRequest* request,
                        v1::CompleteResponse* response) override;
};

// Holds the answer to one question.
class FakeWriteService final : public FakeCatalogService<v1::WriteService> {
 public:
  using FakeCatalogService::FakeCatalogService;

  grpc::Status DeliverAnswer(grpc::ServerContext* context, const v1::DeliverAnswerRequest* request,
                             v1::DeliverAnswerResponse* response) override;
  grpc::Status AwaitAnswer(grpc::ServerContext* context, const v1::AwaitAnswerRequest* request,
                           v1::AwaitAnswerResponse* response) override;

 private:
  Mutex mutex_;
  Condition delivered_;
  std::optional<v1::Answer> answer_ ABSL_GUARDED_BY(mutex_);
};

// Lets everybody in as "ann" for four seconds, unless `refusal` is an HTTP status.
class FakeAuthService final : public v1::AuthService::Service {
 public:
  explicit FakeAuthService(const catalog::CallerSigner& signer) : signer_(signer) {}

  grpc::Status Authenticate(grpc::ServerContext* context, const v1::AuthenticateRequest* request,
                            v1::AuthenticateResponse* response) override;

  std::atomic<int> refusal = 0;
  std::atomic<int> calls = 0;

 private:
  const catalog::CallerSigner& signer_;
};

// The tree service has the tools `list_trees`, `echo`, `fail`, `picture`, `load` and `hang`. The
// write service has `apply`, which asks a question and returns the answer that it got.
struct FakeServices {
  FakeServices();
  ~FakeServices();

  Channels channels() const;

  TestClock clock;
  rpc::StopSignal stop{clock};
  catalog::CallerSigner signer{"a secret"};
  catalog::Catalog tree_catalog;
  catalog::Catalog write_catalog;
  FakeTreeService tree{tree_catalog, signer, stop};
  FakeWriteService write{write_catalog, signer, stop};
  FakeAuthService auth{signer};

  std::atomic<int> loading_calls = 0;      // `load` is not ready for so many more calls.
  std::counting_semaphore<> hanging{0};    // Released when `hang` starts to wait,
  std::counting_semaphore<> unblocked{0};  // and when it is cancelled.
  std::unique_ptr<grpc::Server> server;
};

}  // namespace gramps_mcp::gateway
