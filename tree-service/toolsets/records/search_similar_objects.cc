#include "tree-service/matching/resemblance.h"
#include "tree-service/toolsets/records/similarity.h"
#include "tree-service/toolsets/records/toolset.h"

namespace gramps_mcp::tree_service::records {
namespace {

struct SimilarObjectsArguments : catalog::Arguments {
  std::string id = Required("object_id", IdSchema());
  std::string type = Required("type_name", TypeNameSchema());
  std::optional<int> count =
      Optional<int>("n_results", schema::Between(1, kMaxResults, "Default 5."));
  std::vector<std::string> properties = OrEmpty<std::vector<std::string>>(
      "search_properties", schema::List(schema::String(), "Default: all TEXT properties."));
};

double Rounded(double score) { return std::round(score * 1000) / 1000; }

// People are compared as check_tree compares them. It reports a duplicate from a score of 0.5 on.
absl::StatusOr<Json> SimilarPeople(ObjectGraph& graph, const RecordsType& type,
                                   const ObjectInstance& object, size_t limit) {
  ASSIGN_OR_RETURN(const View* view, graph.context().view());
  const Genealogy& tree = view->genealogy();
  const PersonId person = *tree.people().Find(object.ref.handle());
  std::vector<PersonId> others;
  std::ranges::remove_copy(tree.people().ids(), std::back_inserter(others), person);
  Ranking ranking;
  for (size_t other = 0; other < others.size(); ++other) {
    const double points = ComparePeople({&tree, person}, {&tree, others[other]}).points;
    if (points > 0) ranking.emplace_back(points / (points + kDuplicatePoints), other);
  }
  KeepBest(ranking, limit);
  Json similar = Json::array();
  for (const auto& [score, other] : ranking) {
    ObjectRef end;
    end.set_type(type.name);
    end.set_handle(tree[others[other]].record->handle());
    ASSIGN_OR_RETURN(const std::optional<ObjectInstance> found, graph.Get(end));
    similar.push_back({found->json, Rounded(score)});
  }
  return Result(std::move(similar));
}

// Gives [[object, score], …], the most similar first.
absl::StatusOr<Json> SimilarObjects(const RecordsCall& call,
                                    const SimilarObjectsArguments& arguments) {
  ObjectGraph& graph = call.graph;
  ASSIGN_OR_RETURN(const RecordsType type, graph.Type(InstanceKind::kObject, arguments.type));
  ASSIGN_OR_RETURN(const std::optional<ObjectInstance> object, graph.Get(type, arguments.id));
  if (!object)
    return absl::NotFoundError(
        absl::StrCat("There is no ", type.name, " ", Quote(arguments.id), "."));
  const size_t limit = arguments.count.value_or(5);
  if (type.name == "Person") return SimilarPeople(graph, type, *object, limit);
  ASSIGN_OR_RETURN(const std::vector<std::string> properties,
                   TextProperties(type, arguments.properties));
  const std::string text = TextToEmbed(*object, properties);
  if (text.empty()) return Invalid("That object has no text to compare.");
  ASSIGN_OR_RETURN(const Embedding sought, EmbeddingOf(graph, call.embeddings, text));
  ASSIGN_OR_RETURN(const auto all, call.vectors.Of(graph, call.embeddings, type, properties));
  Ranking ranking = all->vectors.RankBy(sought);
  KeepBest(ranking, limit + 1);  // The object itself is among them.
  Json similar = Json::array();
  for (const auto& [score, at] : ranking) {
    if (similar.size() == limit || KeyOf(all->objects[at]) == KeyOf(object->ref)) continue;
    ASSIGN_OR_RETURN(const std::optional<ObjectInstance> other, graph.Get(all->objects[at]));
    if (other) similar.push_back({other->json, Rounded(score)});
  }
  return Result(std::move(similar));
}

catalog::Tool SimilarObjectsTool(Toolset& toolset) {
  return RecordsTool(
      {.name = "records_search_similar_objects",
       .description =
           "Returns [object, score] pairs for the objects whose text means most nearly the same. A "
           "Person is compared by names, dates and relatives; from 0.5 they may be one.",
       .output_schema = ResultSchema(
           schema::List(schema::List({{"anyOf", {schema::Of("object"), schema::Of("number")}}})))},
      toolset, SimilarObjects);
}

const ListedTool kSimilarObjects(16, SimilarObjectsTool);

}  // namespace
}  // namespace gramps_mcp::tree_service::records
