#pragma once

#include "tree-service/toolsets/records/similarity.h"

namespace gramps_mcp::tree_service::records {

// Keeps the vectors of all objects of a type, as a caller may see them, until the notebook or the
// tree changes. Safe for concurrent use.
class VectorCache {
 public:
  struct Entry {
    std::vector<ObjectRef> objects;
    Vectors vectors;
    std::string revision;
    std::weak_ptr<const View> view;  // If they depend on one.
  };

  absl::StatusOr<std::shared_ptr<const Entry>> Of(ObjectGraph& graph, Embeddings& embeddings,
                                                  const RecordsType& type,
                                                  const std::vector<std::string>& properties);

 private:
  Mutex mutex_;
  std::map<std::string, std::shared_ptr<const Entry>> entries_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace gramps_mcp::tree_service::records
