#include "tree-service/toolsets/records/toolset.h"

namespace gramps_mcp::tree_service::records {
namespace {

absl::StatusOr<Json> GetObject(const RecordsCall& call, const ObjectArguments& arguments) {
  ASSIGN_OR_RETURN(const RecordsType type, call.graph.Type(InstanceKind::kObject, arguments.type));
  ASSIGN_OR_RETURN(const std::optional<ObjectInstance> object, call.graph.Get(type, arguments.id));
  return Result(object ? object->json : Json());
}

catalog::Tool GetObjectTool(Toolset& toolset) {
  return RecordsTool({.name = "records_get_object_by_id",
                      .description = "Returns one object, or null.",
                      .output_schema = ResultSchema(schema::OrNull(schema::Of("object")))},
                     toolset, GetObject);
}

const ListedTool kGetObject(8, GetObjectTool);

}  // namespace
}  // namespace gramps_mcp::tree_service::records
