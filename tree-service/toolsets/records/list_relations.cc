#include "tree-service/toolsets/records/toolset.h"

namespace gramps_mcp::tree_service::records {
namespace {

struct ListRelationsArguments : catalog::Arguments {
  std::string id = Required("object_id", IdSchema());
  std::string type = Required("type_name", TypeNameSchema());
  std::string relation_type =
      OrEmpty("relation_type_name", schema::ShortString("Default: all types."));
  catalog::PageRequest page = Page(catalog::Paging::LimitSchema(kUsualResults, kMaxResults));
};

template <bool kOutgoing>
absl::StatusOr<Json> ListRelations(const RecordsCall& call,
                                   const ListRelationsArguments& arguments) {
  ASSIGN_OR_RETURN(const catalog::Paging paging,
                   catalog::Paging::Of(arguments.page, kUsualResults));
  if (!arguments.relation_type.empty())
    RETURN_IF_ERROR(call.graph.Type(InstanceKind::kRelation, arguments.relation_type).status());
  ASSIGN_OR_RETURN(const RecordsType type, call.graph.Type(InstanceKind::kObject, arguments.type));
  ASSIGN_OR_RETURN(const std::optional<ObjectInstance> object, call.graph.Get(type, arguments.id));
  std::vector<RelationInstance> relations;
  if (object) {
    ASSIGN_OR_RETURN(relations,
                     call.graph.RelationsAt(object->ref, kOutgoing, arguments.relation_type));
  }
  return PageOfInstances(paging, relations);
}

catalog::Tool OutgoingRelationsTool(Toolset& toolset) {
  return RecordsTool({.name = "records_get_outgoing_relations",
                      .description = "Lists the relations that start at an object. `source_gone` "
                                     "or `target_gone` marks an end that has left the tree.",
                      .output_schema = InstancePageSchema()},
                     toolset, ListRelations</*kOutgoing=*/true>);
}

const ListedTool kOutgoingRelations(14, OutgoingRelationsTool);

catalog::Tool IncomingRelationsTool(Toolset& toolset) {
  return RecordsTool({.name = "records_get_incoming_relations",
                      .description = "Lists the relations that end at an object. `source_gone` or "
                                     "`target_gone` marks an end that has left the tree.",
                      .output_schema = InstancePageSchema()},
                     toolset, ListRelations</*kOutgoing=*/false>);
}

const ListedTool kIncomingRelations(15, IncomingRelationsTool);

}  // namespace
}  // namespace gramps_mcp::tree_service::records
