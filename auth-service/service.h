#pragma once

#include "auth-service/doorkeeper.h"
#include "common/catalog/caller.h"
#include "common/rpc/rpc.h"

namespace gramps_mcp::auth_service {

// auth-service. Without a `doorkeeper` it is open: whoever reaches it is the local user, who may do
// all that the trees' accounts may. All three must outlive it.
std::unique_ptr<grpc::Service> MakeAuthService(Doorkeeper* doorkeeper,
                                               const catalog::CallerSigner& signer,
                                               const rpc::StopSignal& stop);

}  // namespace gramps_mcp::auth_service
