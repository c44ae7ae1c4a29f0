#pragma once

#include <filesystem>

#include "common/gramps/trees.h"
#include "common/rpc/rpc.h"
#include "common/tools/caller.h"
#include "common/tools/catalog.h"
#include "tree-service/library/library.h"
#include "tree-service/openapi/read_tools.h"
#include "tree-service/records/embeddings.h"

namespace gramps_mcp {

struct TreeServiceOptions {
  ReadTools read_tools = ReadTools::kCore;
  ReplicaOptions replica;
  // The address at which people open a backend, by the one at which we reach it, where they differ.
  std::map<std::string, std::string> web_urls;
  std::filesystem::path data_dir;  // For what can be made again. May be empty.
  ModelOptions model;
};

// All that tree-service's tools work with. `trees` and `store` must outlive it.
class TreeParts {
 public:
  TreeParts(const Trees& trees, Store& store, const TreeServiceOptions& options);

  // Adds its tools, resources and prompts. This object must outlive `catalog`.
  void AddOffer(Catalog& catalog);

  Sources& sources() { return sources_; }

 private:
  const TreeServiceOptions options_;
  Sources sources_;
  Embeddings embeddings_{options_.model, sources_.store()};
  Library library_{sources_, options_.data_dir};
};

// tree-service, which never writes to Gramps. All four must outlive it.
std::unique_ptr<grpc::Service> MakeTreeService(Sources& sources, const Catalog& catalog,
                                               const CallerSigner& signer, const StopSignal& stop);

}  // namespace gramps_mcp
