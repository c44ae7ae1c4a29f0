#include "tree-service/toolsets/records/toolset.h"

namespace gramps_mcp::tree_service::records {
namespace {

template <InstanceKind kKind>
absl::StatusOr<Json> GetType(const RecordsCall& call, const TypeArguments& arguments) {
  ASSIGN_OR_RETURN(const std::optional<RecordsType> type,
                   call.graph.FindType(kKind, arguments.type));
  return Result(type ? type->definition : Json());
}

catalog::Tool GetObjectTypeTool(Toolset& toolset) {
  return RecordsTool(
      {.name = "records_get_object_type",
       .description = "Returns an object type's definition, or null. Person, Family, Event, Place "
                      "and Source are the tree's own, read-only.",
       .output_schema = ResultSchema(schema::OrNull(schema::Of("object")))},
      toolset, GetType<InstanceKind::kObject>);
}

const ListedTool kGetObjectType(2, GetObjectTypeTool);

catalog::Tool GetRelationTypeTool(Toolset& toolset) {
  return RecordsTool(
      {.name = "records_get_relation_type",
       .description = "Returns a relation type's definition, or null. The tree's own, read-only: "
                      "CHILD_OF, CHILD_IN, PARTNER_IN, ASSOCIATED_WITH, HAS_EVENT, TOOK_PLACE_AT, "
                      "LIES_WITHIN, CITES_SOURCE.",
       .output_schema = ResultSchema(schema::OrNull(schema::Of("object")))},
      toolset, GetType<InstanceKind::kRelation>);
}

const ListedTool kGetRelationType(5, GetRelationTypeTool);

}  // namespace
}  // namespace gramps_mcp::tree_service::records
