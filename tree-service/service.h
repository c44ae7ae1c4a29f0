#pragma once

#include <filesystem>

#include "common/catalog/caller.h"
#include "common/catalog/catalog.h"
#include "common/gramps/trees.h"
#include "common/rpc/rpc.h"
#include "tree-service/toolsets/library/library.h"
#include "tree-service/toolsets/read/tools.h"
#include "tree-service/toolsets/records/embeddings.h"
#include "tree-service/toolsets/support/gramps_web_links.h"

namespace gramps_mcp::tree_service {

struct TreeServiceOptions {
  read::ReadTools read_tools = read::ReadTools::kCore;
  ReplicaOptions replica;
  WebUrls web_urls;
  std::filesystem::path data_dir;  // For caches. May be empty.
  library::OcrOptions ocr;
  records::ModelOptions model;
};

// All that tree-service's tools work with. `trees`, `store` and `clock` must outlive it.
class TreeParts {
 public:
  TreeParts(const gramps::Trees& trees, store::Store& store, Clock& clock,
            const TreeServiceOptions& options);

  // Adds its tools, resources and prompts. This object must outlive `catalog`.
  void RegisterTools(catalog::Catalog& catalog);

  TreeReader& reader() { return reader_; }
  const WebUrls& web_urls() const { return options_.web_urls; }

 private:
  const TreeServiceOptions options_;
  Replicas replicas_;
  TreeReader reader_;
  records::Embeddings embeddings_{options_.model, reader_.store(), reader_.clock()};
  library::Library library_{reader_, options_.data_dir, options_.ocr};
};

// tree-service, which never writes to Gramps. All four must outlive it.
std::unique_ptr<grpc::Service> MakeTreeService(TreeParts& parts, const catalog::Catalog& catalog,
                                               const catalog::CallerSigner& signer,
                                               const rpc::StopSignal& stop);

}  // namespace gramps_mcp::tree_service
