#include "tree-service/toolsets/records/tools.h"

#include "absl/strings/str_replace.h"
#include "common/base/crypto.h"
#include "common/catalog/paging.h"
#include "tree-service/toolsets/records/argument_schemas.h"
#include "tree-service/toolsets/records/edits.h"
#include "tree-service/toolsets/records/queries.h"

namespace gramps_mcp::tree_service::records {
namespace {

constexpr int kUsualResults = 100;

struct RecordsCall {
  const Json& operator[](std::string_view name) const { return json::At(call.arguments, name); }
  const std::string& text(std::string_view name) const { return json::Text((*this)[name]); }

  // The same when the gateway repeats a call whose answer was lost, so that nothing is doubled.
  std::string NewId() const {
    return UuidFrom(call.request.request_id().empty() ? RandomHex(16) : call.request.request_id());
  }

  const catalog::ToolCall& call;
  NotebookContext& context;
  Graph& graph;
};

struct RecordsOperation {
  std::string name;
  std::string description;
  catalog::Effect effect = catalog::Effect::kNone;
  Json required;
  Json optional = Json::object();
  Json result;  // Its schema. A list is given a page at a time, if `optional` has a cursor.
  std::function<absl::StatusOr<Json>(const RecordsCall&)> run;
};

catalog::Tool ToolFor(TreeReader& reader, const RecordsOperation& operation) {
  const bool paged = operation.optional.contains("cursor");
  catalog::Tool tool{
      .name = "records_" + operation.name,
      .title = "Records: " + absl::StrReplaceAll(operation.name, {{"_", " "}}),
      .description = operation.description,
      .toolset = "records",
      .access = operation.effect == catalog::Effect::kNone ? catalog::Access::kNotebook
                                                           : catalog::Access::kKeepRecords,
      .effect = operation.effect,
      .properties = operation.required,
      .required = json::MemberNames(operation.required),
      .output_schema = paged ? catalog::Paging::ResultSchema({{"result", operation.result}})
                             : schema::Object({{"result", operation.result}})};
  tool.properties.update(operation.optional);
  tool.handler = [&reader, paged, run = operation.run](
                     const catalog::ToolCall& call) -> absl::StatusOr<catalog::ToolResult> {
    NotebookContext context(reader, call);
    Graph graph(context);
    ASSIGN_OR_RETURN(const catalog::Paging paging,
                     catalog::Paging::Of(call.arguments, kUsualResults));
    ASSIGN_OR_RETURN(const Json result, run({call, context, graph}));
    return catalog::StructuredResult(paged ? paging.Page("result", result, std::identity())
                                           : Json{{"result", result}});
  };
  return tool;
}

template <typename Thing>
absl::StatusOr<Json> InstanceOrNull(absl::StatusOr<std::optional<Thing>> found) {
  RETURN_IF_ERROR(found.status());
  return *found ? std::move((*found)->instance) : Json();
}

template <typename Thing>
absl::StatusOr<Json> InstanceList(absl::StatusOr<std::vector<Thing>> found) {
  RETURN_IF_ERROR(found.status());
  Json instances = Json::array();
  for (Thing& thing : *found) instances.push_back(std::move(thing.instance));
  return instances;
}

absl::StatusOr<Json> NullIfDone(const absl::Status& status) {
  RETURN_IF_ERROR(status);
  return Json();
}

absl::StatusOr<Json> AsJsonFlag(const absl::StatusOr<bool>& flag) {
  RETURN_IF_ERROR(flag.status());
  return Json(*flag);
}

Json TypeNameArgument() { return schema::ShortString("The type's name."); }
Json IdArgument() { return schema::ShortString("A UUID, or a Gramps id for the tree's own."); }
Json PagingArguments() {
  return {{"limit", catalog::Paging::LimitSchema(kUsualResults, kMaxResults)},
          {"cursor", catalog::Paging::CursorSchema()}};
}

std::vector<RecordsOperation> TypeOperations(InstanceKind kind) {
  const std::string noun(NounOf(kind));
  const std::string argument = noun + "_type_def";
  const bool objects = kind == InstanceKind::kObject;
  return {
      {.name = "create_" + noun + "_type",
       .description =
           objects ? "Defines a type of object for what Gramps has no place for, such as DNA "
                     "matches, households or "
                     "ships. These records are kept beside the tree, and its members share them."
                   : "Defines a type of relation. Its ends may be your own types or the tree's: "
                     "Person, Family, "
                     "Event, Place, Source.",
       .effect = catalog::Effect::kAdds,
       .required = {{argument, TypeDefinitionSchema(kind)}},
       .result = schema::Of("null"),
       .run =
           [=](const RecordsCall& call) {
             return NullIfDone(CreateType(call.context, kind, call[argument]));
           }},
      {.name = "get_" + noun + "_type",
       .description = objects ? "Returns an object type's definition, or null. Person, Family, "
                                "Event, Place and Source are "
                                "the tree's own, read-only."
                              : "Returns a relation type's definition, or null. The tree's own, "
                                "read-only: CHILD_OF, CHILD_IN, "
                                "PARTNER_IN, ASSOCIATED_WITH, HAS_EVENT, TOOK_PLACE_AT, "
                                "LIES_WITHIN, CITES_SOURCE.",
       .required = {{"type_name", TypeNameArgument()}},
       .result = schema::OrNull(schema::Of("object")),
       .run = [=](const RecordsCall& call) -> absl::StatusOr<Json> {
         ASSIGN_OR_RETURN(const std::optional<RecordsType> type,
                          call.graph.FindType(kind, call.text("type_name")));
         return type ? type->definition : Json();
       }},
      {.name = "delete_" + noun + "_type",
       .description = "Deletes a type of " + noun + " that is not in use.",
       .effect = catalog::Effect::kChanges,
       .required = {{"type_name", TypeNameArgument()}},
       .result = schema::Of("null"),
       .run = [=](const RecordsCall& call) {
         return NullIfDone(DeleteType(call.context, kind, call.text("type_name")));
       }}};
}

absl::StatusOr<Json> FindObjects(const RecordsCall& call) {
  ASSIGN_OR_RETURN(const RecordsType type,
                   call.graph.Type(InstanceKind::kObject, call.text("type_name")));
  Json conditions;
  for (const auto& [name, value] : json::Members(call["filter_criteria"]))
    conditions.push_back({{"property_name", name}, {"operator", "=="}, {"value", value}});
  ASSIGN_OR_RETURN(const std::vector<Filter> filters, Filter::ReadAll(type, conditions));
  return InstanceList(call.graph.Find(type, filters));
}

absl::StatusOr<std::optional<Node>> NamedObject(const RecordsCall& call) {
  ASSIGN_OR_RETURN(const RecordsType type,
                   call.graph.Type(InstanceKind::kObject, call.text("type_name")));
  return call.graph.Get(type, call.text("object_id"));
}

std::vector<RecordsOperation> ObjectOperations() {
  const Json one = {{"object_id", IdArgument()}, {"type_name", TypeNameArgument()}};
  Json criteria = PagingArguments();
  criteria["filter_criteria"] = schema::Of("object", "Exact values by property name.");
  return {{.name = "upsert_object",
           .description = "Creates an object, or updates the one with this id: properties left out "
                          "stay, and null clears one.",
           .effect = catalog::Effect::kChanges,
           .required = {{"obj", InstanceSchema(InstanceKind::kObject)}},
           .result = schema::Of("object"),
           .run =
               [](const RecordsCall& call) {
                 return UpsertObject(call.context, call["obj"], call.NewId());
               }},
          {.name = "get_object_by_id",
           .description = "Returns one object, or null.",
           .required = one,
           .result = schema::OrNull(schema::Of("object")),
           .run = [](const RecordsCall& call) { return InstanceOrNull(NamedObject(call)); }},
          {.name = "delete_object",
           .description = "Deletes an object and its relations, for good. False if there was none.",
           .effect = catalog::Effect::kChanges,
           .required = one,
           .result = schema::Of("boolean"),
           .run =
               [](const RecordsCall& call) {
                 return AsJsonFlag(
                     DeleteObject(call.context, call.text("type_name"), call.text("object_id")));
               }},
          {.name = "find_objects",
           .description = "Lists the objects of a type that have the given values. For an unknown "
                          "type, the error lists those that there are.",
           .required = {{"type_name", TypeNameArgument()}},
           .optional = criteria,
           .result = schema::List(schema::Of("object")),
           .run = FindObjects}};
}

RecordsOperation RelationsOfObject(bool outgoing) {
  Json optional = PagingArguments();
  optional["relation_type_name"] = schema::ShortString("Default: all types.");
  return {.name = outgoing ? "get_outgoing_relations" : "get_incoming_relations",
          .description = absl::StrCat(
              "Lists the relations that ", outgoing ? "start" : "end",
              " at an object. `source_gone` or `target_gone` marks an end that has left the tree."),
          .required = {{"object_id", IdArgument()}, {"type_name", TypeNameArgument()}},
          .optional = optional,
          .result = schema::List(schema::Of("object")),
          .run = [outgoing](const RecordsCall& call) -> absl::StatusOr<Json> {
            const std::string& relation = call.text("relation_type_name");
            if (!relation.empty())
              RETURN_IF_ERROR(call.graph.Type(InstanceKind::kRelation, relation).status());
            ASSIGN_OR_RETURN(const std::optional<Node> node, NamedObject(call));
            return node ? InstanceList(call.graph.Edges(node->end, outgoing, relation))
                        : Json::array();
          }};
}

std::vector<RecordsOperation> RelationOperations() {
  const Json one = {{"from_object_id", IdArgument()},
                    {"to_object_id", IdArgument()},
                    {"relation_type_name", TypeNameArgument()}};
  return {{.name = "add_relation",
           .description = "Relates two objects. Two objects have one relation of a type, so adding "
                          "it again updates it. A link "
                          "to the tree survives a change of the record's id.",
           .effect = catalog::Effect::kChanges,
           .required = {{"relation", InstanceSchema(InstanceKind::kRelation)}},
           .result = schema::Of("object"),
           .run =
               [](const RecordsCall& call) {
                 return AddRelation(call.context, call["relation"], call.NewId());
               }},
          {.name = "get_relation",
           .description = "Returns the relation of a type from one object to another, or null.",
           .required = one,
           .result = schema::OrNull(schema::Of("object")),
           .run = [](const RecordsCall& call) -> absl::StatusOr<Json> {
             ASSIGN_OR_RETURN(
                 const RecordsType type,
                 call.graph.Type(InstanceKind::kRelation, call.text("relation_type_name")));
             return InstanceOrNull(call.graph.EdgeBetween(type, call.text("from_object_id"),
                                                          call.text("to_object_id")));
           }},
          {.name = "delete_relation",
           .description = "Deletes a relation. False if there was none.",
           .effect = catalog::Effect::kChanges,
           .required = one,
           .result = schema::Of("boolean"),
           .run =
               [](const RecordsCall& call) {
                 return AsJsonFlag(DeleteRelation(call.context, call.text("relation_type_name"),
                                                  call.text("from_object_id"),
                                                  call.text("to_object_id")));
               }},
          RelationsOfObject(/*outgoing=*/true),
          RelationsOfObject(/*outgoing=*/false)};
}

std::vector<RecordsOperation> QueryOperations(Embeddings& embeddings) {
  using namespace schema;  // NOLINT(google-build-using-namespace)
  return {{.name = "search_similar_objects",
           .description = "Returns [object, score] pairs for the objects whose text means most "
                          "nearly the same. A Person is "
                          "compared by names, dates and relatives; from 0.5 they may be one.",
           .required = {{"object_id", IdArgument()}, {"type_name", TypeNameArgument()}},
           .optional = {{"n_results", Between(1, kMaxResults, "Default 5.")},
                        {"search_properties", List(String(), "Default: all TEXT properties.")}},
           .result = List(List({{"anyOf", {Of("object"), Of("number")}}})),
           .run =
               [&embeddings](const RecordsCall& call) {
                 return SimilarObjects(call.graph, embeddings, call.call.arguments);
               }},
          {.name = "execute_complex_query",
           .description =
               "Runs components in order and returns the objects of the last. In a component all "
               "filters and traversals "
               "must hold, and then each embedding search keeps the most similar. Components of "
               "one type intersect. A "
               "traversal to the type of an earlier component reaches only what that one found.",
           .required = {{"query", ComplexQuerySchema()}},
           .result = Object({{"object_instances", List(Of("object"))},
                             {"errors", OrNull(List(String()))},
                             {"total", Of("integer")}}),
           .run = [&embeddings](const RecordsCall& call) {
             return ComplexQuery(call.graph, embeddings, call["query"]);
           }}};
}

}  // namespace

void RegisterRecordsTools(TreeReader& reader, Embeddings& embeddings, catalog::Catalog& catalog) {
  for (const std::vector<RecordsOperation>& group :
       {TypeOperations(InstanceKind::kObject), TypeOperations(InstanceKind::kRelation),
        ObjectOperations(), RelationOperations(), QueryOperations(embeddings)}) {
    for (const RecordsOperation& operation : group) catalog.Add(ToolFor(reader, operation));
  }
}

}  // namespace gramps_mcp::tree_service::records
