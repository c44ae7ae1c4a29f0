#include "tree-service/toolsets/records/edits.h"
#include "tree-service/toolsets/records/toolset.h"

namespace gramps_mcp::tree_service::records {
namespace {

struct UpsertObjectArguments : catalog::Arguments {
  static const Json& Schema() {
    static const Json kSchema = InstanceSchema(InstanceKind::kObject);
    return kSchema;
  }

  Json object = Required<Json>("obj", Schema());
};

absl::StatusOr<Json> UpsertObject(const RecordsCall& call, const UpsertObjectArguments& arguments) {
  const Json& given = arguments.object;
  ObjectRef ref;
  ref.set_type(json::Text(json::At(given, "object_type_name")));
  Json result;
  RETURN_IF_ERROR(
      WriteRecords(call.context, [&](ObjectGraph& graph, Notebook::Edit& edit) -> absl::Status {
        ASSIGN_OR_RETURN(const RecordsType type,
                         WritableType(graph, InstanceKind::kObject, ref.type()));
        ASSIGN_OR_RETURN(*ref.mutable_id(), GivenIdOr(given, call.NewId()));
        v1::RecordsInstance instance;
        instance.set_id(ref.id());
        ASSIGN_OR_RETURN(NotebookItem item,
                         UpdatedItem(graph, type, paths::Object(ref), std::move(instance), given));
        result = ObjectOf(item).json;
        edit.Put(std::move(item));
        return absl::OkStatus();
      }));
  return Result(std::move(result));
}

catalog::Tool UpsertObjectTool(Toolset& toolset) {
  return RecordsTool({.name = "records_upsert_object",
                      .description = "Creates an object, or updates the one with this id: "
                                     "properties left out stay, and null clears one.",
                      .effect = catalog::Effect::kChanges,
                      .output_schema = ResultSchema(schema::Of("object"))},
                     toolset, UpsertObject);
}

const ListedTool kUpsertObject(7, UpsertObjectTool);

}  // namespace
}  // namespace gramps_mcp::tree_service::records
