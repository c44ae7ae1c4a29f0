#include "tree-service/toolsets/records/edits.h"
#include "tree-service/toolsets/records/toolset.h"

namespace gramps_mcp::tree_service::records {
namespace {

// The message counts only the instances that the caller can see.
absl::Status CheckUnused(ObjectGraph& graph, const Notebook::Edit& edit, const RecordsType& type) {
  const std::string instances = paths::Instances(type.kind, type.name);
  if (int64_t count = edit.CountOf(instances); count > 0) {
    if (PolicyFor(graph.context().rights()).any()) {
      ASSIGN_OR_RETURN(const std::vector<NotebookItem> all,
                       graph.context().notebook().List(instances));
      count = std::ranges::count_if(
          all, [&](const NotebookItem& item) { return !graph.IsHidden(item).value_or(true); });
    }
    const std::string noun(NounOf(type.kind));
    return Invalid(type.name, " is in use",
                   count == 0 ? "" : " by " + Counted(count, noun, noun + "s"),
                   ", which must be deleted first.");
  }
  if (type.kind == InstanceKind::kRelation) return absl::OkStatus();
  ASSIGN_OR_RETURN(std::vector<RecordsType> users, graph.Types(InstanceKind::kRelation));
  std::erase_if(users, [&](const RecordsType& user) {
    return !json::Holds(user.Ends(true), type.name) && !json::Holds(user.Ends(false), type.name);
  });
  if (users.empty()) return absl::OkStatus();
  return Invalid(type.name, " is in use by ",
                 Counted(users.size(), "relation type", "relation types"), ", such as ",
                 users[0].name, ", which must be deleted first.");
}

template <InstanceKind kKind>
absl::StatusOr<Json> DeleteType(const RecordsCall& call, const TypeArguments& arguments) {
  RETURN_IF_ERROR(
      WriteRecords(call.context, [&](ObjectGraph& graph, Notebook::Edit& edit) -> absl::Status {
        ASSIGN_OR_RETURN(const RecordsType type, WritableType(graph, kKind, arguments.type));
        edit.Delete(paths::Type(kKind, arguments.type));
        return CheckUnused(graph, edit, type);
      }));
  return Result(nullptr);
}

catalog::Tool DeleteObjectTypeTool(Toolset& toolset) {
  return RecordsTool({.name = "records_delete_object_type",
                      .description = "Deletes a type of object that is not in use.",
                      .effect = catalog::Effect::kChanges,
                      .output_schema = ResultSchema(schema::Of("null"))},
                     toolset, DeleteType<InstanceKind::kObject>);
}

const ListedTool kDeleteObjectType(3, DeleteObjectTypeTool);

catalog::Tool DeleteRelationTypeTool(Toolset& toolset) {
  return RecordsTool({.name = "records_delete_relation_type",
                      .description = "Deletes a type of relation that is not in use.",
                      .effect = catalog::Effect::kChanges,
                      .output_schema = ResultSchema(schema::Of("null"))},
                     toolset, DeleteType<InstanceKind::kRelation>);
}

const ListedTool kDeleteRelationType(6, DeleteRelationTypeTool);

}  // namespace
}  // namespace gramps_mcp::tree_service::records
