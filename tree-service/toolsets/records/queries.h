// Searches by similarity, and queries that combine filters, traversals and similarity.
#pragma once

#include "tree-service/toolsets/records/embeddings.h"
#include "tree-service/toolsets/records/graph.h"

namespace gramps_mcp::tree_service::records {

inline constexpr int kMaxResults = 1000;

// [[instance, score], …], the most similar first.
absl::StatusOr<Json> SimilarObjects(Graph& graph, Embeddings& embeddings, const Json& arguments);

// {"object_instances", "errors", "total"}.
absl::StatusOr<Json> ComplexQuery(Graph& graph, Embeddings& embeddings, const Json& query);

}  // namespace gramps_mcp::tree_service::records
