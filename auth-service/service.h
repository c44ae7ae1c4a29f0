#pragma once

#include "common/rpc/rpc.h"
#include "common/tools/caller.h"

namespace gramps_mcp {

// auth-service. Whoever reaches it is the local user, who may do all that the trees' accounts may.
// `signer` must outlive it.
std::unique_ptr<grpc::Service> MakeAuthService(const CallerSigner& signer);

}  // namespace gramps_mcp
