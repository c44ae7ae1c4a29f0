#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "tree-service/toolsets/records/similarity.h"
#include "tree-service/toolsets/records/toolset.h"

namespace gramps_mcp::tree_service::records {
namespace {

Json FiltersSchema() {
  using namespace schema;  // NOLINT(google-build-using-namespace)
  const Json scalars = {String(), Of("number"), Of("boolean"), Of("null")};
  Json any = scalars;
  any.push_back(List({{"anyOf", scalars}}));
  return BoundedList(
      0, 20,
      Closed({{"property_name", String()},
              {"operator", Choice(kOperators, "LIKE takes % and _. Those on text ignore case.")},
              {"value", {{"anyOf", any}}}},
             {"property_name", "operator", "value"}));
}

Json ComplexQuerySchema() {
  using namespace schema;  // NOLINT(google-build-using-namespace)
  const Json search =
      Closed({{"embedding_definition_name", String("The type's name.")},
              {"similar_to_text", ShortString("", 8000)},
              {"similar_to_payload", List(Of("number"), "Or a vector of all-MiniLM-L6-v2.")},
              {"threshold", Of("number", "The least cosine similarity.")},
              {"limit", Between(1, kMaxResults, "Default 10.")}},
             {"embedding_definition_name"});
  const Json traversal = Closed({{"relation_type_name", String()},
                                 {"direction", Choice({"outgoing", "incoming"})},
                                 {"target_object_type_name", String()},
                                 {"target_object_id", String()},
                                 {"target_object_properties", FiltersSchema()}},
                                {"relation_type_name", "target_object_type_name"});
  const Json component = Closed({{"object_type_name", String()},
                                 {"relational_filters", FiltersSchema()},
                                 {"graph_traversals", BoundedList(0, 10, traversal)},
                                 {"embedding_searches", BoundedList(0, 5, search)}},
                                {"object_type_name"});
  return Closed({{"description", String()}, {"components", BoundedList(1, 10, component)}},
                {"components"});
}

struct ComplexQueryArguments : catalog::Arguments {
  static const Json& Schema() {
    static const Json kSchema = ComplexQuerySchema();
    return kSchema;
  }

  Json query = Required<Json>("query", Schema());
};

void KeepOnly(Objects& objects, const Objects& wanted) {
  std::set<std::string> keys;
  for (const ObjectInstance& object : wanted) keys.insert(KeyOf(object.ref));
  std::erase_if(objects,
                [&](const ObjectInstance& object) { return !keys.contains(KeyOf(object.ref)); });
}

void KeepMatching(Objects& objects, const std::vector<Filter>& filters) {
  std::erase_if(objects,
                [&](const ObjectInstance& object) { return !MatchesAll(filters, object); });
}

bool HasIndex(const std::vector<Filter>& filters) {
  return absl::c_any_of(filters,
                        [](const Filter& filter) { return filter.IndexedValues() != nullptr; });
}

// Runs the components of one query in order.
class Query {
 public:
  explicit Query(const RecordsCall& call)
      : graph_(call.graph), embeddings_(call.embeddings), vectors_(call.vectors) {}

  absl::StatusOr<Json> Run(const Json& components) {
    for (int index = 0; const Json& component : components) {
      const absl::Status status = RunComponent(component);
      RETURN_IF_ERROR(absl::IsUnavailable(status) ? status
                                                  : Prefixed(status, "components[", index, "]: "));
      ++index;
    }
    const std::string& last = json::Text(json::At(components.back(), "object_type_name"));
    Json result = {
        {"object_instances", Json::array()}, {"errors", nullptr}, {"total", results_[last].size()}};
    for (ObjectInstance& object : results_[last] | std::views::take(kMaxResults))
      result["object_instances"].push_back(std::move(object.json));
    for (const auto& [type, objects] : results_) {
      if (type != last && !reached_.contains(type))
        result["errors"].push_back(absl::StrCat(
            "The component for ", type, " had no effect: no later one has a traversal to it."));
    }
    if (results_[last].size() > kMaxResults)
      result["errors"].push_back(
          absl::StrCat("Only the first ", kMaxResults, " are given. Add a filter."));
    return result;
  }

 private:
  absl::Status RunComponent(const Json& component) {
    ASSIGN_OR_RETURN(
        const RecordsType type,
        graph_.Type(InstanceKind::kObject, json::Text(json::At(component, "object_type_name"))));
    ASSIGN_OR_RETURN(const std::vector<Filter> filters,
                     Filter::ReadAll(type, json::At(component, "relational_filters")));
    const Json::array_t& traversals = json::Items(json::At(component, "graph_traversals"));
    const Json::array_t& searches = json::Items(json::At(component, "embedding_searches"));
    std::optional<Objects> objects;  // Unset means all of the type.
    if (results_.contains(type.name)) {
      objects = results_[type.name];
    } else if (HasIndex(filters) ||
               (traversals.empty() && (!filters.empty() || searches.empty()))) {
      ASSIGN_OR_RETURN(objects, graph_.Find(type, filters));
    }
    for (const Json& traversal : traversals) RETURN_IF_ERROR(Traverse(type, traversal, objects));
    if (objects) KeepMatching(*objects, filters);
    for (const Json& search : searches) {
      ASSIGN_OR_RETURN(objects, MostSimilar(type, search, objects));
    }
    results_[type.name] = *std::move(objects);
    return absl::OkStatus();
  }

  // The objects of a type at the other ends of some relations, each once.
  absl::StatusOr<Objects> Neighbours(const Objects& from, const std::string& relation_type,
                                     bool outgoing, const std::string& type) {
    Objects found;
    std::set<std::string> seen;
    for (const ObjectInstance& object : from) {
      RETURN_IF_ERROR(graph_.context().call().deadline.Check());
      ASSIGN_OR_RETURN(const std::vector<RelationInstance> relations,
                       graph_.RelationsAt(object.ref, outgoing, relation_type));
      for (const RelationInstance& relation : relations) {
        const ObjectRef& other = outgoing ? relation.target : relation.source;
        if (other.type() != type || !seen.insert(KeyOf(other)).second) continue;
        ASSIGN_OR_RETURN(std::optional<ObjectInstance> neighbour, graph_.Get(other));
        if (neighbour) found.push_back(*std::move(neighbour));
      }
    }
    return found;
  }

  // Keeps the objects that have a relation to a matching target. If `objects` is unset, it starts
  // from the targets instead, so that no type is scanned without need.
  absl::Status Traverse(const RecordsType& type, const Json& traversal,
                        std::optional<Objects>& objects) {
    ASSIGN_OR_RETURN(const RecordsType relation,
                     graph_.Type(InstanceKind::kRelation,
                                 json::Text(json::At(traversal, "relation_type_name"))));
    ASSIGN_OR_RETURN(const RecordsType target,
                     graph_.Type(InstanceKind::kObject,
                                 json::Text(json::At(traversal, "target_object_type_name"))));
    ASSIGN_OR_RETURN(const std::vector<Filter> filters,
                     Filter::ReadAll(target, json::At(traversal, "target_object_properties")));
    const auto fits = [&](bool out) {
      return json::Holds(relation.Ends(out), type.name) &&
             json::Holds(relation.Ends(!out), target.name);
    };
    bool outgoing = json::At(traversal, "direction") != "incoming";
    if (!fits(outgoing)) outgoing = !outgoing;  // The types allow only the other direction.
    if (!fits(outgoing))
      return Invalid(relation.name, " does not join ", type.name, " and ", target.name, ".");

    const bool narrowed = results_.contains(target.name) && target.name != type.name;
    Objects targets;
    if (traversal.contains("target_object_id")) {
      ASSIGN_OR_RETURN(std::optional<ObjectInstance> only,
                       graph_.Get(target, json::Text(json::At(traversal, "target_object_id"))));
      if (only) targets.push_back(*std::move(only));
    } else if (objects) {
      ASSIGN_OR_RETURN(targets, Neighbours(*objects, relation.name, outgoing, target.name));
    } else {
      ASSIGN_OR_RETURN(targets, narrowed ? results_[target.name] : graph_.Find(target, filters));
    }
    if (narrowed) KeepOnly(targets, results_[target.name]);
    reached_.insert(target.name);
    KeepMatching(targets, filters);
    ASSIGN_OR_RETURN(Objects related, Neighbours(targets, relation.name, !outgoing, type.name));
    if (objects) KeepOnly(*objects, related);
    if (!objects) objects = std::move(related);
    return absl::OkStatus();
  }

  absl::StatusOr<Embedding> QueryEmbedding(const Json& search) {
    if (search.contains("similar_to_text") == search.contains("similar_to_payload"))
      return Invalid("An embedding search needs either `similar_to_text` or `similar_to_payload`.");
    if (search.contains("similar_to_text"))
      return EmbeddingOf(graph_, embeddings_, json::Text(json::At(search, "similar_to_text")));
    const Json& vector = json::At(search, "similar_to_payload");
    if (vector.size() != kEmbeddingSize) {
      return Invalid("`similar_to_payload` must have the ", kEmbeddingSize, " numbers of ",
                     SentenceModel::kName, ", not ", vector.size(), ". Or use `similar_to_text`.");
    }
    std::array<float, kEmbeddingSize> values{};
    std::ranges::transform(vector, values.begin(), [](const Json& value) {
      return static_cast<float>(std::clamp(value.get<double>(), -1e30, 1e30));
    });
    return Embedding::Of(values);
  }

  // Among `objects`, or all of the type.
  absl::StatusOr<Objects> MostSimilar(const RecordsType& type, const Json& search,
                                      const std::optional<Objects>& objects) {
    const std::string& name = json::Text(json::At(search, "embedding_definition_name"));
    if (!SameIgnoringCase(name, type.name) &&
        !(absl::StartsWithIgnoreCase(name, type.name + "_") && name.ends_with("_embedding")))
      return Invalid("The only embedding of ", type.name, " is named ", type.name, ", not ",
                     Quote(name), ".");
    if (type.name == "Person")
      return Invalid(
          "Embeddings are poor at names and dates. Use find_people, or "
          "records_search_similar_objects.");
    ASSIGN_OR_RETURN(const std::vector<std::string> properties, TextProperties(type));
    ASSIGN_OR_RETURN(const Embedding sought, QueryEmbedding(search));
    const auto best_of = [&](const Vectors& vectors) {
      Ranking ranking = vectors.RankBy(sought);
      std::erase_if(ranking, [least = search.value("threshold", -1.0)](const auto& hit) {
        return hit.first < least;
      });
      KeepBest(ranking, json::Integer(json::At(search, "limit"), 10));
      return ranking;
    };
    Objects best;
    if (objects) {
      ASSIGN_OR_RETURN(const Vectors vectors, VectorsOf(graph_, embeddings_, *objects, properties));
      for (const auto& [score, at] : best_of(vectors)) best.push_back((*objects)[at]);
      return best;
    }
    ASSIGN_OR_RETURN(const auto all, vectors_.Of(graph_, embeddings_, type, properties));
    for (const auto& [score, at] : best_of(all->vectors)) {
      ASSIGN_OR_RETURN(std::optional<ObjectInstance> object, graph_.Get(all->objects[at]));
      if (object) best.push_back(*std::move(object));
    }
    return best;
  }

  ObjectGraph& graph_;
  Embeddings& embeddings_;
  VectorCache& vectors_;
  std::map<std::string, Objects> results_;  // The results so far, by type.
  std::set<std::string> reached_;           // The types that a traversal has led to.
};

absl::StatusOr<Json> ComplexQuery(const RecordsCall& call, const ComplexQueryArguments& arguments) {
  ASSIGN_OR_RETURN(Json found, Query(call).Run(json::At(arguments.query, "components")));
  return Result(std::move(found));
}

catalog::Tool ComplexQueryTool(Toolset& toolset) {
  return RecordsTool(
      {.name = "records_execute_complex_query",
       .description =
           "Runs components in order and returns the objects of the last. In a component all "
           "filters and traversals must hold, and then each embedding search keeps the most "
           "similar. Components of one type intersect. A traversal to the type of an earlier "
           "component reaches only what that one found.",
       .output_schema =
           ResultSchema(schema::Object({{"object_instances", schema::List(schema::Of("object"))},
                                        {"errors", schema::OrNull(schema::List(schema::String()))},
                                        {"total", schema::Of("integer")}}))},
      toolset, ComplexQuery);
}

const ListedTool kComplexQuery(17, ComplexQueryTool);

}  // namespace
}  // namespace gramps_mcp::tree_service::records
