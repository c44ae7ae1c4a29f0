#pragma once

#include "common/gramps/trees.h"
#include "common/rpc/rpc.h"
#include "common/tools/caller.h"
#include "common/tools/catalog.h"
#include "tree-service/openapi/read_tools.h"

namespace gramps_mcp {

// Adds tree-service's tools and resources. `trees` and `sources` must outlive `catalog`.
void AddTreeOffer(const Trees& trees, Sources& sources, ReadTools read_tools, Catalog& catalog);

// tree-service, which never writes to Gramps. All three must outlive it.
std::unique_ptr<grpc::Service> MakeTreeService(const Catalog& catalog, const CallerSigner& signer,
                                               const StopSignal& stop);

}  // namespace gramps_mcp
