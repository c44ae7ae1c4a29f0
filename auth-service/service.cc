#include "auth-service/service.h"

#include "absl/time/clock.h"
#include "gramps_mcp/v1/auth_service.grpc.pb.h"

namespace gramps_mcp {
namespace {

constexpr absl::Duration kCallerLifetime = absl::Minutes(1);

class AuthRpc final : public v1::AuthService::Service {
 public:
  explicit AuthRpc(const CallerSigner& signer) : signer_(signer) {}

  grpc::Status Authenticate(grpc::ServerContext* /*context*/,
                            const v1::AuthenticateRequest* /*request*/,
                            v1::AuthenticateResponse* response) override {
    v1::Caller caller;
    caller.set_user("local");
    caller.mutable_everywhere()->set_read(true);
    caller.mutable_everywhere()->set_write(true);
    caller.set_expire_time_ms(absl::ToUnixMillis(absl::Now() + kCallerLifetime));
    *response->mutable_caller() = signer_.Sign(caller);
    return grpc::Status::OK;
  }

 private:
  const CallerSigner& signer_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeAuthService(const CallerSigner& signer) {
  return std::make_unique<AuthRpc>(signer);
}

}  // namespace gramps_mcp
