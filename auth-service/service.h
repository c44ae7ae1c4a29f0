#pragma once

#include "auth-service/auth_server.h"
#include "common/catalog/caller.h"
#include "common/rpc/rpc.h"

namespace gramps_mcp::auth_service {

// auth-service. Without an `auth_server` it is open: whoever reaches it is the local user, who may
// do all that the trees' accounts may. All three must outlive it.
std::unique_ptr<grpc::Service> MakeAuthService(AuthServer* auth_server,
                                               const catalog::CallerSigner& signer,
                                               const rpc::StopSignal& stop);

}  // namespace gramps_mcp::auth_service
