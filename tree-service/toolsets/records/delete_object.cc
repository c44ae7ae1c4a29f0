#include "tree-service/toolsets/records/edits.h"
#include "tree-service/toolsets/records/toolset.h"

namespace gramps_mcp::tree_service::records {
namespace {

absl::StatusOr<Json> DeleteObject(const RecordsCall& call, const ObjectArguments& arguments) {
  bool found = false;
  RETURN_IF_ERROR(
      WriteRecords(call.context, [&](ObjectGraph& graph, Notebook::Edit& edit) -> absl::Status {
        ASSIGN_OR_RETURN(const RecordsType type,
                         WritableType(graph, InstanceKind::kObject, arguments.type));
        ASSIGN_OR_RETURN(const std::optional<ObjectInstance> object, graph.Get(type, arguments.id));
        found = object.has_value();
        if (!found) return absl::OkStatus();
        edit.Delete(paths::Object(object->ref));
        for (const bool source : {true, false}) {
          ASSIGN_OR_RETURN(const std::vector<NotebookItem> relations,
                           call.context.notebook().Indexed(paths::EndIndex(object->ref, source)));
          for (const NotebookItem& relation : relations) {
            ASSIGN_OR_RETURN(const bool hidden, graph.IsHidden(relation));
            if (hidden)
              return Invalid(
                  "It has a relation that is hidden from you, which would be lost with it.");
            edit.Delete(relation.name());
          }
        }
        return absl::OkStatus();
      }));
  return Result(found);
}

catalog::Tool DeleteObjectTool(Toolset& toolset) {
  return RecordsTool(
      {.name = "records_delete_object",
       .description = "Deletes an object and its relations, for good. False if there was none.",
       .effect = catalog::Effect::kChanges,
       .output_schema = ResultSchema(schema::Of("boolean"))},
      toolset, DeleteObject);
}

const ListedTool kDeleteObject(9, DeleteObjectTool);

}  // namespace
}  // namespace gramps_mcp::tree_service::records
