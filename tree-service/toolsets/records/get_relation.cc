#include "tree-service/toolsets/records/toolset.h"

namespace gramps_mcp::tree_service::records {
namespace {

absl::StatusOr<Json> GetRelation(const RecordsCall& call, const RelationArguments& arguments) {
  ASSIGN_OR_RETURN(const RecordsType type,
                   call.graph.Type(InstanceKind::kRelation, arguments.type));
  ASSIGN_OR_RETURN(const std::optional<RelationInstance> relation,
                   call.graph.RelationBetween(type, arguments.from, arguments.to));
  return Result(relation ? relation->json : Json());
}

catalog::Tool GetRelationTool(Toolset& toolset) {
  return RecordsTool(
      {.name = "records_get_relation",
       .description = "Returns the relation of a type from one object to another, or null.",
       .output_schema = ResultSchema(schema::OrNull(schema::Of("object")))},
      toolset, GetRelation);
}

const ListedTool kGetRelation(12, GetRelationTool);

}  // namespace
}  // namespace gramps_mcp::tree_service::records
