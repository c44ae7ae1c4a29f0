#include "tree-service/toolsets/records/edits.h"
#include "tree-service/toolsets/records/toolset.h"

namespace gramps_mcp::tree_service::records {
namespace {

absl::StatusOr<Json> DeleteRelation(const RecordsCall& call, const RelationArguments& arguments) {
  bool found = false;
  RETURN_IF_ERROR(
      WriteRecords(call.context, [&](ObjectGraph& graph, Notebook::Edit& edit) -> absl::Status {
        ASSIGN_OR_RETURN(const RecordsType type,
                         WritableType(graph, InstanceKind::kRelation, arguments.type));
        ASSIGN_OR_RETURN(const std::optional<RelationInstance> relation,
                         graph.RelationBetween(type, arguments.from, arguments.to));
        found = relation.has_value();
        if (found) edit.Delete(paths::Relation(type.name, relation->source, relation->target));
        return absl::OkStatus();
      }));
  return Result(found);
}

catalog::Tool DeleteRelationTool(Toolset& toolset) {
  return RecordsTool({.name = "records_delete_relation",
                      .description = "Deletes a relation. False if there was none.",
                      .effect = catalog::Effect::kChanges,
                      .output_schema = ResultSchema(schema::Of("boolean"))},
                     toolset, DeleteRelation);
}

const ListedTool kDeleteRelation(13, DeleteRelationTool);

}  // namespace
}  // namespace gramps_mcp::tree_service::records
