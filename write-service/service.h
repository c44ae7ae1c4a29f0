#pragma once

#include "common/rpc/rpc.h"
#include "common/tools/caller.h"
#include "common/tools/catalog.h"
#include "write-service/writer.h"

namespace gramps_mcp {

// Adds write-service's tools and resources. `writer` must outlive `catalog`.
void AddWriteOffer(Writer& writer, std::string_view secret, Catalog& catalog);

// write-service. While it lives, it also settles the sets that any process left unfinished.
// All four must outlive it.
std::unique_ptr<grpc::Service> MakeWriteService(Writer& writer, const Catalog& catalog,
                                                const CallerSigner& signer, const StopSignal& stop);

}  // namespace gramps_mcp
