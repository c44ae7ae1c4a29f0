#include "tree-service/toolsets/records/edits.h"
#include "tree-service/toolsets/records/toolset.h"

namespace gramps_mcp::tree_service::records {
namespace {

constexpr int kMaxTypes = 200;
constexpr char kTypesGroup[] = "types";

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
      {"properties", BoundedList(0, kMaxProperties, property)}};
  if (kind == InstanceKind::kObject) return Closed(members, {"name", "properties"});
  members["source_object_type_names"] = members["target_object_type_names"] =
      BoundedList(1, 50, String());
  return Closed(members, {"name", "source_object_type_names", "target_object_type_names"});
}

template <InstanceKind kKind>
struct CreateTypeArguments : catalog::Arguments {
  static const Json& Schema() {
    static const Json kSchema = TypeDefinitionSchema(kKind);
    return kSchema;
  }

  Json definition = Required<Json>(absl::StrCat(NounOf(kKind), "_type_def"), Schema());
};

// Adding a definition that is stored already changes nothing.
absl::Status AddType(const RecordsType& type, ObjectGraph& graph, Notebook::Edit& edit) {
  ASSIGN_OR_RETURN(const std::vector<RecordsType> others, graph.Types(type.kind));
  for (const RecordsType& other : others) {
    if (other.definition == type.definition) return absl::OkStatus();
    if (!SameIgnoringCase(other.name, type.name)) continue;
    return Invalid("The name ", other.name,
                   other.of_tree ? " is reserved for the tree's own records"
                                 : " is taken by a type with another definition",
                   ". Choose another.");
  }
  for (const bool source : {true, false}) {
    for (const Json& end : json::Items(type.Ends(source)))
      RETURN_IF_ERROR(graph.Type(InstanceKind::kObject, json::Text(end)).status());
  }
  if (edit.CountOf(kTypesGroup) >= kMaxTypes)
    return Invalid("A tree may have ", kMaxTypes, " types. Delete one first.");
  NotebookItem item = graph.context().notebook().NewItem(paths::Type(type.kind, type.name),
                                                         kTypesGroup, graph.context().rights());
  item.mutable_type()->set_definition(Dump(type.definition));
  edit.Put(std::move(item));
  return absl::OkStatus();
}

template <InstanceKind kKind>
absl::StatusOr<Json> CreateType(const RecordsCall& call,
                                const CreateTypeArguments<kKind>& arguments) {
  ASSIGN_OR_RETURN(const RecordsType type, RecordsType::Define(kKind, arguments.definition));
  RETURN_IF_ERROR(WriteRecords(call.context, std::bind_front(AddType, type)));
  return Result(nullptr);
}

catalog::Tool CreateObjectTypeTool(Toolset& toolset) {
  return RecordsTool({.name = "records_create_object_type",
                      .description = "Defines a type of object for what Gramps has no place for, "
                                     "such as DNA matches, households or ships. These records are "
                                     "kept beside the tree, and its members share them.",
                      .effect = catalog::Effect::kAdds,
                      .output_schema = ResultSchema(schema::Of("null"))},
                     toolset, CreateType<InstanceKind::kObject>);
}

const ListedTool kCreateObjectType(1, CreateObjectTypeTool);

catalog::Tool CreateRelationTypeTool(Toolset& toolset) {
  return RecordsTool({.name = "records_create_relation_type",
                      .description = "Defines a type of relation. Its ends may be your own types "
                                     "or the tree's: Person, Family, Event, Place, Source.",
                      .effect = catalog::Effect::kAdds,
                      .output_schema = ResultSchema(schema::Of("null"))},
                     toolset, CreateType<InstanceKind::kRelation>);
}

const ListedTool kCreateRelationType(4, CreateRelationTypeTool);

}  // namespace
}  // namespace gramps_mcp::tree_service::records
