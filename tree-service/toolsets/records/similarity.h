// Ranks objects by how close their texts are in meaning.
#pragma once

#include "tree-service/toolsets/records/embeddings.h"
#include "tree-service/toolsets/records/object_graph.h"

namespace gramps_mcp::tree_service::records {

using Objects = std::vector<ObjectInstance>;

// Scores, each with the position of its object.
using Ranking = std::vector<std::pair<double, size_t>>;

// Sorts by falling score, and cuts off after `limit`.
void KeepBest(Ranking& ranking, size_t limit);

// The TEXT properties that are `named`, or all of them if none is.
absl::StatusOr<std::vector<std::string>> TextProperties(const RecordsType& type,
                                                        const std::vector<std::string>& named = {});

std::string TextToEmbed(const ObjectInstance& object, const std::vector<std::string>& properties);

absl::StatusOr<Embedding> EmbeddingOf(ObjectGraph& graph, Embeddings& embeddings,
                                      const std::string& text);

// The embeddings of some objects, side by side, each with its object's position among them.
struct Vectors {
  std::vector<Embedding> embeddings;
  std::vector<size_t> positions;

  Ranking RankBy(const Embedding& sought) const;  // Unsorted.
};

// Objects without text are left out.
absl::StatusOr<Vectors> VectorsOf(ObjectGraph& graph, Embeddings& embeddings,
                                  const Objects& objects,
                                  const std::vector<std::string>& properties);

}  // namespace gramps_mcp::tree_service::records
