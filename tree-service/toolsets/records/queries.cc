#include "tree-service/toolsets/records/queries.h"

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "tree-service/matching/resemblance.h"

namespace gramps_mcp::tree_service::records {
namespace {

constexpr size_t kMaxCompared = 150'000;  // So that their embeddings fit in memory together.

using Nodes = std::vector<Node>;
using Ranked = std::vector<std::pair<double, size_t>>;  // Scores, with positions among nodes.

void KeepBest(Ranked& ranked, size_t limit) {
  std::ranges::stable_sort(ranked, std::greater(), &Ranked::value_type::first);
  ranked.resize(std::min(ranked.size(), limit));
}

double Rounded(double score) { return std::round(score * 1000) / 1000; }

// The TEXT properties that are named, or all of them.
absl::StatusOr<std::vector<std::string>> TextProperties(const RecordsType& type,
                                                        const Json& named) {
  std::vector<std::string> names;
  for (const Json& name : json::Items(named)) {
    ASSIGN_OR_RETURN(const Property* property, type.PropertyNamed(json::Text(name)));
    if (property->data_type != "TEXT")
      return Invalid("The property ", Quote(property->name),
                     " is not TEXT, so it has no embedding.");
  }
  for (const Property& property : type.properties) {
    if (property.data_type == "TEXT" && (named.empty() || json::Holds(named, property.name)) &&
        !(type.of_tree && property.name == "gramps_id"))
      names.push_back(property.name);
  }
  if (names.empty()) return Invalid(type.name, " has no TEXT property, so it has no embedding.");
  return names;
}

std::string TextToEmbed(const Node& node, const std::vector<std::string>& properties) {
  std::vector<std::string> texts;
  texts.reserve(properties.size());
  for (const std::string& name : properties)
    texts.push_back(json::Text(json::At(node.instance, "properties", name)));
  return JoinPresent(std::move(texts), "\n");
}

// Those without any text are left out.
absl::StatusOr<Ranked> RankByMeaning(Graph& graph, Embeddings& embeddings, const Nodes& nodes,
                                     const std::vector<std::string>& properties,
                                     const Embedding& sought) {
  if (nodes.size() > kMaxCompared)
    return Invalid("At most ", kMaxCompared,
                   " objects can be compared at once. Narrow them with a filter.");
  Ranked ranked;
  std::vector<std::string> texts;
  for (size_t at = 0; at < nodes.size(); ++at) {
    std::string text = TextToEmbed(nodes[at], properties);
    if (text.empty()) continue;
    texts.push_back(std::move(text));
    ranked.emplace_back(0, at);
  }
  ASSIGN_OR_RETURN(const std::vector<Embedding> all, embeddings.Of(graph.context().tree(), texts));
  for (size_t at = 0; at < all.size(); ++at) ranked[at].first = all[at].CosineTo(sought);
  return ranked;
}

absl::StatusOr<Embedding> EmbeddingOf(Graph& graph, Embeddings& embeddings,
                                      const std::string& text) {
  ASSIGN_OR_RETURN(const std::vector<Embedding> one, embeddings.Of(graph.context().tree(), {text}));
  return one.front();
}

// 0.5 is where check_tree starts to report a duplicate.
absl::StatusOr<Json> SimilarPeople(Graph& graph, const RecordsType& type, const Node& node,
                                   size_t limit) {
  ASSIGN_OR_RETURN(const View* view, graph.context().view());
  const Genealogy& tree = view->genealogy();
  const PersonId person = *tree.people().Find(node.end.handle());
  std::vector<PersonId> people;
  std::ranges::copy(tree.people().ids(), std::back_inserter(people));
  Ranked ranked;
  for (int other = 0; other < std::ssize(people); ++other) {
    const double points =
        people[other] == person ? 0 : ComparePeople({&tree, person}, {&tree, people[other]}).points;
    if (points > 0) ranked.emplace_back(points / (points + kDuplicatePoints), other);
  }
  KeepBest(ranked, limit);
  Json similar = Json::array();
  for (const auto& [score, other] : ranked) {
    RecordsEnd end;
    end.set_type(type.name);
    end.set_handle(tree[people[other]].record->handle());
    ASSIGN_OR_RETURN(const std::optional<Node> found, graph.Get(end));
    similar.push_back({found->instance, Rounded(score)});
  }
  return similar;
}

void KeepOnly(Nodes& nodes, const Nodes& wanted) {
  std::set<std::string> keys;
  for (const Node& node : wanted) keys.insert(KeyOf(node.end));
  std::erase_if(nodes, [&](const Node& node) { return !keys.contains(KeyOf(node.end)); });
}

void KeepMatching(Nodes& nodes, const std::vector<Filter>& filters) {
  std::erase_if(nodes, [&](const Node& node) {
    return absl::c_any_of(filters, [&](const Filter& filter) {
      return !filter.Matches(node.instance["properties"]);
    });
  });
}

bool HasIndex(const std::vector<Filter>& filters) {
  return absl::c_any_of(filters,
                        [](const Filter& filter) { return filter.IndexedValues() != nullptr; });
}

class Query {
 public:
  Query(Graph& graph, Embeddings& embeddings) : graph_(graph), embeddings_(embeddings) {}

  absl::StatusOr<Json> Run(const Json& components) {
    for (int index = 0; const Json& component : components) {
      const absl::Status status = RunComponent(component);
      RETURN_IF_ERROR(absl::IsUnavailable(status) ? status
                                                  : Prefixed(status, "components[", index, "]: "));
      ++index;
    }
    const std::string& last = json::Text(components.back()["object_type_name"]);
    Json result = {
        {"object_instances", Json::array()}, {"errors", nullptr}, {"total", chosen_[last].size()}};
    for (Node& node : chosen_[last] | std::views::take(kMaxResults))
      result["object_instances"].push_back(std::move(node.instance));
    for (const auto& [type, nodes] : chosen_) {
      if (type != last && !reached_.contains(type))
        result["errors"].push_back(absl::StrCat(
            "The component for ", type, " had no effect: no later one has a traversal to it."));
    }
    if (chosen_[last].size() > kMaxResults)
      result["errors"].push_back(
          absl::StrCat("Only the first ", kMaxResults, " are given. Add a filter."));
    return result;
  }

 private:
  absl::Status RunComponent(const Json& component) {
    ASSIGN_OR_RETURN(const RecordsType type,
                     graph_.Type(InstanceKind::kObject, json::Text(component["object_type_name"])));
    ASSIGN_OR_RETURN(const std::vector<Filter> filters,
                     Filter::ReadAll(type, json::At(component, "relational_filters")));
    std::optional<Nodes> nodes;  // Unset while they may be any of the type.
    if (chosen_.contains(type.name)) {
      nodes = chosen_[type.name];
    } else if (HasIndex(filters) || json::At(component, "graph_traversals").empty()) {
      ASSIGN_OR_RETURN(nodes, graph_.Find(type, filters));
    }
    for (const Json& traversal : json::Items(json::At(component, "graph_traversals")))
      RETURN_IF_ERROR(Traverse(type, traversal, nodes));
    KeepMatching(*nodes, filters);
    for (const Json& search : json::Items(json::At(component, "embedding_searches")))
      RETURN_IF_ERROR(KeepSimilar(type, search, *nodes));
    chosen_[type.name] = *std::move(nodes);
    return absl::OkStatus();
  }

  // The objects of a type at the other ends of some relations, each once.
  absl::StatusOr<Nodes> Neighbours(const Nodes& from, const std::string& relation, bool outgoing,
                                   const std::string& type) {
    Nodes found;
    std::set<std::string> seen;
    for (const Node& node : from) {
      RETURN_IF_ERROR(graph_.context().call().deadline.Check());
      ASSIGN_OR_RETURN(const std::vector<Edge> edges, graph_.Edges(node.end, outgoing, relation));
      for (const Edge& edge : edges) {
        const RecordsEnd& other = outgoing ? edge.target : edge.source;
        if (other.type() != type || !seen.insert(KeyOf(other)).second) continue;
        ASSIGN_OR_RETURN(std::optional<Node> neighbour, graph_.Get(other));
        if (neighbour) found.push_back(*std::move(neighbour));
      }
    }
    return found;
  }

  // Finds the targets from whichever side is known, and then what leads to them.
  absl::Status Traverse(const RecordsType& type, const Json& traversal,
                        std::optional<Nodes>& nodes) {
    ASSIGN_OR_RETURN(
        const RecordsType relation,
        graph_.Type(InstanceKind::kRelation, json::Text(traversal["relation_type_name"])));
    ASSIGN_OR_RETURN(
        const RecordsType target,
        graph_.Type(InstanceKind::kObject, json::Text(traversal["target_object_type_name"])));
    ASSIGN_OR_RETURN(const std::vector<Filter> filters,
                     Filter::ReadAll(target, json::At(traversal, "target_object_properties")));
    const auto fits = [&](bool out) {
      return json::Holds(relation.Ends(out), type.name) &&
             json::Holds(relation.Ends(!out), target.name);
    };
    bool outgoing = json::At(traversal, "direction") != "incoming";
    if (!fits(outgoing)) outgoing = !outgoing;  // The types leave only one way.
    if (!fits(outgoing))
      return Invalid(relation.name, " does not join ", type.name, " and ", target.name, ".");

    const bool narrowed = chosen_.contains(target.name) && target.name != type.name;
    Nodes targets;
    if (traversal.contains("target_object_id")) {
      ASSIGN_OR_RETURN(std::optional<Node> only,
                       graph_.Get(target, json::Text(traversal["target_object_id"])));
      if (only) targets.push_back(*std::move(only));
    } else if (nodes) {
      ASSIGN_OR_RETURN(targets, Neighbours(*nodes, relation.name, outgoing, target.name));
    } else {
      ASSIGN_OR_RETURN(targets, narrowed ? chosen_[target.name] : graph_.Find(target, filters));
    }
    if (narrowed) KeepOnly(targets, chosen_[target.name]);
    reached_.insert(target.name);
    KeepMatching(targets, filters);
    ASSIGN_OR_RETURN(Nodes leading, Neighbours(targets, relation.name, !outgoing, type.name));
    if (nodes) KeepOnly(*nodes, leading);
    if (!nodes) nodes = std::move(leading);
    return absl::OkStatus();
  }

  absl::StatusOr<Embedding> Sought(const Json& search) {
    if (search.contains("similar_to_text") == search.contains("similar_to_payload"))
      return Invalid("An embedding search needs either `similar_to_text` or `similar_to_payload`.");
    if (search.contains("similar_to_text"))
      return EmbeddingOf(graph_, embeddings_, json::Text(search["similar_to_text"]));
    const Json& vector = search["similar_to_payload"];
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

  absl::Status KeepSimilar(const RecordsType& type, const Json& search, Nodes& nodes) {
    const std::string& name = json::Text(search["embedding_definition_name"]);
    if (!SameIgnoringCase(name, type.name) &&
        !(absl::StartsWithIgnoreCase(name, type.name + "_") && name.ends_with("_embedding")))
      return Invalid("The only embedding of ", type.name, " is named ", type.name, ", not ",
                     Quote(name), ".");
    if (type.name == "Person")
      return Invalid(
          "Embeddings are poor at names and dates. Use find_people, or "
          "records_search_similar_objects.");
    ASSIGN_OR_RETURN(const std::vector<std::string> properties, TextProperties(type, nullptr));
    ASSIGN_OR_RETURN(const Embedding sought, Sought(search));
    ASSIGN_OR_RETURN(Ranked ranked, RankByMeaning(graph_, embeddings_, nodes, properties, sought));
    std::erase_if(ranked, [least = search.value("threshold", -1.0)](const auto& hit) {
      return hit.first < least;
    });
    KeepBest(ranked, json::Integer(json::At(search, "limit"), 10));
    Nodes best;
    for (const auto& [score, at] : ranked) best.push_back(std::move(nodes[at]));
    nodes = std::move(best);
    return absl::OkStatus();
  }

  Graph& graph_;
  Embeddings& embeddings_;
  std::map<std::string, Nodes> chosen_;  // By type: what its components have left.
  std::set<std::string> reached_;        // The types that a traversal has led to.
};

}  // namespace

absl::StatusOr<Json> SimilarObjects(Graph& graph, Embeddings& embeddings, const Json& arguments) {
  ASSIGN_OR_RETURN(const RecordsType type,
                   graph.Type(InstanceKind::kObject, json::Text(arguments["type_name"])));
  ASSIGN_OR_RETURN(const std::optional<Node> node,
                   graph.Get(type, json::Text(arguments["object_id"])));
  if (!node)
    return absl::NotFoundError(absl::StrCat("There is no ", type.name, " ",
                                            Quote(json::Text(arguments["object_id"])), "."));
  const size_t limit = json::Integer(json::At(arguments, "n_results"), 5);
  if (type.name == "Person") return SimilarPeople(graph, type, *node, limit);
  ASSIGN_OR_RETURN(const std::vector<std::string> properties,
                   TextProperties(type, json::At(arguments, "search_properties")));
  const std::string text = TextToEmbed(*node, properties);
  if (text.empty()) return Invalid("That object has no text to compare.");
  ASSIGN_OR_RETURN(const Embedding sought, EmbeddingOf(graph, embeddings, text));
  ASSIGN_OR_RETURN(Nodes others, graph.Find(type, {}));
  std::erase_if(others,
                [key = KeyOf(node->end)](const Node& other) { return KeyOf(other.end) == key; });
  ASSIGN_OR_RETURN(Ranked ranked, RankByMeaning(graph, embeddings, others, properties, sought));
  KeepBest(ranked, limit);
  Json similar = Json::array();
  for (const auto& [score, at] : ranked) similar.push_back({others[at].instance, Rounded(score)});
  return similar;
}

absl::StatusOr<Json> ComplexQuery(Graph& graph, Embeddings& embeddings, const Json& query) {
  return Query(graph, embeddings).Run(query["components"]);
}

}  // namespace gramps_mcp::tree_service::records
