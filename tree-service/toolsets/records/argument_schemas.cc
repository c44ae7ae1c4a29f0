#include "tree-service/toolsets/records/argument_schemas.h"

#include "common/catalog/schema.h"
#include "tree-service/toolsets/records/filters.h"
#include "tree-service/toolsets/records/queries.h"

namespace gramps_mcp::tree_service::records {
namespace {

Json ListOfUpTo(int least, int most, Json items, std::string_view description = "") {
  Json list = schema::List(std::move(items), description);
  list.update({{"minItems", least}, {"maxItems", most}});
  return list;
}

Json FiltersSchema() {
  using namespace schema;  // NOLINT(google-build-using-namespace)
  const Json scalars = {String(), Of("number"), Of("boolean"), Of("null")};
  Json any = scalars;
  any.push_back(List({{"anyOf", scalars}}));
  return ListOfUpTo(
      0, 20,
      Closed({{"property_name", String()},
              {"operator", Choice(kOperators, "LIKE takes % and _. Those on text ignore case.")},
              {"value", {{"anyOf", any}}}},
             {"property_name", "operator", "value"}));
}

}  // namespace

Json TypeDefinitionSchema(InstanceKind kind) {
  using namespace schema;  // NOLINT(google-build-using-namespace)
  const Json property =
      Closed({{"name", String()},
              {"data_type", Choice(kDataTypes, "DATETIME is ISO 8601, and BLOB Base64.")},
              {"is_primary_key", Of("boolean", "Unique and never null.")},
              {"is_nullable", Of("boolean", "Default true.")},
              {"is_indexed", Of("boolean", "Makes == and IN fast.")},
              {"is_unique", Of("boolean")},
              {"description", ShortString("", 2000)}},
             {"name", "data_type"});
  Json members = {
      {"name", String(kind == InstanceKind::kObject ? "Such as DnaMatch." : "Such as MATCHES.")},
      {"description", ShortString("", 2000)},
      {"properties", ListOfUpTo(0, kMaxProperties, property)}};
  if (kind == InstanceKind::kObject) return Closed(members, {"name", "properties"});
  members["source_object_type_names"] = members["target_object_type_names"] =
      ListOfUpTo(1, 50, String());
  return Closed(members, {"name", "source_object_type_names", "target_object_type_names"});
}

Json InstanceSchema(InstanceKind kind) {
  using namespace schema;  // NOLINT(google-build-using-namespace)
  Json members = {{"id", String("A UUID. Left out, a new one is made.")},
                  {"weight", {{"type", "number"}, {"minimum", 0}, {"maximum", 10}}},
                  {"upsert_date", String("ISO 8601. Default now.")},
                  {"properties", Of("object", "Values by property name.")}};
  if (kind == InstanceKind::kObject) {
    members["object_type_name"] = String();
    return Closed(members, {"object_type_name", "properties"});
  }
  members["relation_type_name"] = String();
  members["source_object_instance_id"] = members["target_object_instance_id"] =
      String("A UUID or a Gramps id.");
  return Closed(members,
                {"relation_type_name", "source_object_instance_id", "target_object_instance_id"});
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
                                 {"graph_traversals", ListOfUpTo(0, 10, traversal)},
                                 {"embedding_searches", ListOfUpTo(0, 5, search)}},
                                {"object_type_name"});
  return Closed({{"description", String()}, {"components", ListOfUpTo(1, 10, component)}},
                {"components"});
}

}  // namespace gramps_mcp::tree_service::records
