#include "tree-service/toolsets/records/similarity.h"

#include "absl/algorithm/container.h"

namespace gramps_mcp::tree_service::records {

namespace {

constexpr size_t kMaxCompared = 150'000;  // So that their embeddings fit in memory together.

}  // namespace

void KeepBest(Ranking& ranking, size_t limit) {
  const auto end = ranking.begin() + static_cast<ptrdiff_t>(std::min(ranking.size(), limit));
  std::ranges::partial_sort(ranking, end, {},
                            [](const auto& hit) { return std::pair(-hit.first, hit.second); });
  ranking.erase(end, ranking.end());
}

absl::StatusOr<std::vector<std::string>> TextProperties(const RecordsType& type,
                                                        const std::vector<std::string>& named) {
  std::vector<std::string> names;
  for (const std::string& name : named) {
    ASSIGN_OR_RETURN(const Property* property, type.PropertyNamed(name));
    if (property->data_type != "TEXT")
      return Invalid("The property ", Quote(property->name),
                     " is not TEXT, so it has no embedding.");
  }
  for (const Property& property : type.properties) {
    if (property.data_type == "TEXT" && (named.empty() || absl::c_contains(named, property.name)) &&
        !(type.of_tree && property.name == "gramps_id"))
      names.push_back(property.name);
  }
  if (names.empty()) return Invalid(type.name, " has no TEXT property, so it has no embedding.");
  return names;
}

std::string TextToEmbed(const ObjectInstance& object, const std::vector<std::string>& properties) {
  std::vector<std::string> texts;
  texts.reserve(properties.size());
  for (const std::string& name : properties)
    texts.push_back(json::Text(json::At(object.json, "properties", name)));
  return JoinPresent(std::move(texts), "\n");
}

absl::StatusOr<Embedding> EmbeddingOf(ObjectGraph& graph, Embeddings& embeddings,
                                      const std::string& text) {
  ASSIGN_OR_RETURN(const std::vector<Embedding> one, embeddings.Of(graph.context().tree(), {text}));
  return one.front();
}

Ranking Vectors::RankBy(const Embedding& sought) const {
  Ranking ranking;
  ranking.reserve(positions.size());
  for (const double cosine : sought.CosinesTo(embeddings))
    ranking.emplace_back(cosine, positions[ranking.size()]);
  return ranking;
}

absl::StatusOr<Vectors> VectorsOf(ObjectGraph& graph, Embeddings& embeddings,
                                  const Objects& objects,
                                  const std::vector<std::string>& properties) {
  if (objects.size() > kMaxCompared)
    return Invalid("At most ", kMaxCompared,
                   " objects can be compared at once. Narrow them with a filter.");
  Vectors vectors;
  std::vector<std::string> texts;
  for (size_t at = 0; at < objects.size(); ++at) {
    std::string text = TextToEmbed(objects[at], properties);
    if (text.empty()) continue;
    texts.push_back(std::move(text));
    vectors.positions.push_back(at);
  }
  ASSIGN_OR_RETURN(vectors.embeddings, embeddings.Of(graph.context().tree(), texts));
  return vectors;
}

}  // namespace gramps_mcp::tree_service::records
