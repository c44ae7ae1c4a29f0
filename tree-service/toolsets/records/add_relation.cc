#include "tree-service/toolsets/records/edits.h"
#include "tree-service/toolsets/records/toolset.h"

namespace gramps_mcp::tree_service::records {
namespace {

struct AddRelationArguments : catalog::Arguments {
  static const Json& Schema() {
    static const Json kSchema = InstanceSchema(InstanceKind::kRelation);
    return kSchema;
  }

  Json relation = Required<Json>("relation", Schema());
};

// The source or the target that `given` names. It must exist, and be of a type that `type` allows.
absl::StatusOr<ObjectRef> EndFor(ObjectGraph& graph, const RecordsType& type, const Json& given,
                                 bool source) {
  const char* argument = source ? "source_object_instance_id" : "target_object_instance_id";
  ASSIGN_OR_RETURN(const std::optional<ObjectInstance> object,
                   graph.GetAmong(type.Ends(source), json::Text(json::At(given, argument))));
  if (object) return object->ref;
  return Invalid(
      "`", argument, "` of ", type.name, " must be an existing ",
      absl::StrJoin(json::Items(type.Ends(source)), " or ",
                    [](std::string* out, const Json& name) { *out += json::Text(name); }),
      ", and ", Quote(json::Text(json::At(given, argument))), " is none.");
}

absl::StatusOr<Json> AddRelation(const RecordsCall& call, const AddRelationArguments& arguments) {
  const Json& given = arguments.relation;
  Json result;
  RETURN_IF_ERROR(
      WriteRecords(call.context, [&](ObjectGraph& graph, Notebook::Edit& edit) -> absl::Status {
        ASSIGN_OR_RETURN(const RecordsType type,
                         WritableType(graph, InstanceKind::kRelation,
                                      json::Text(json::At(given, "relation_type_name"))));
        ASSIGN_OR_RETURN(const ObjectRef source, EndFor(graph, type, given, /*source=*/true));
        ASSIGN_OR_RETURN(const ObjectRef target, EndFor(graph, type, given, /*source=*/false));
        v1::RecordsInstance instance;
        ASSIGN_OR_RETURN(*instance.mutable_id(), GivenIdOr(given, call.NewId()));
        *instance.mutable_source() = source;
        *instance.mutable_target() = target;
        ASSIGN_OR_RETURN(NotebookItem item,
                         UpdatedItem(graph, type, paths::Relation(type.name, source, target),
                                     std::move(instance), given));
        item.add_indexes(paths::EndIndex(source, /*source=*/true));
        item.add_indexes(paths::EndIndex(target, /*source=*/false));
        if (!source.handle().empty() || !target.handle().empty())
          item.add_indexes(paths::TreeLinkIndex());
        ASSIGN_OR_RETURN(RelationInstance relation, graph.RelationOf(item));
        result = std::move(relation.json);
        edit.Put(std::move(item));
        return absl::OkStatus();
      }));
  return Result(std::move(result));
}

catalog::Tool AddRelationTool(Toolset& toolset) {
  return RecordsTool(
      {.name = "records_add_relation",
       .description = "Relates two objects. Two objects have one relation of a type, so adding it "
                      "again updates it. A link to the tree survives a change of the record's id.",
       .effect = catalog::Effect::kChanges,
       .output_schema = ResultSchema(schema::Of("object"))},
      toolset, AddRelation);
}

const ListedTool kAddRelation(11, AddRelationTool);

}  // namespace
}  // namespace gramps_mcp::tree_service::records
