#include "tree-service/toolsets/records/toolset.h"

namespace gramps_mcp::tree_service::records {
namespace {

struct FindObjectsArguments : catalog::Arguments {
  std::string type = Required("type_name", TypeNameSchema());
  Json criteria =
      OrEmpty<Json>("filter_criteria", schema::Of("object", "Exact values by property name."));
  catalog::PageRequest page = Page(catalog::Paging::LimitSchema(kUsualResults, kMaxResults));
};

absl::StatusOr<Json> FindObjects(const RecordsCall& call, const FindObjectsArguments& arguments) {
  ASSIGN_OR_RETURN(const catalog::Paging paging,
                   catalog::Paging::Of(arguments.page, kUsualResults));
  ASSIGN_OR_RETURN(const RecordsType type, call.graph.Type(InstanceKind::kObject, arguments.type));
  Json conditions;
  for (const auto& [name, value] : json::Members(arguments.criteria))
    conditions.push_back({{"property_name", name}, {"operator", "=="}, {"value", value}});
  ASSIGN_OR_RETURN(const std::vector<Filter> filters, Filter::ReadAll(type, conditions));
  ASSIGN_OR_RETURN(const std::vector<ObjectInstance> objects, call.graph.Find(type, filters));
  return PageOfInstances(paging, objects);
}

catalog::Tool FindObjectsTool(Toolset& toolset) {
  return RecordsTool({.name = "records_find_objects",
                      .description = "Lists the objects of a type that have the given values. For "
                                     "an unknown type, the error lists those that there are.",
                      .output_schema = InstancePageSchema()},
                     toolset, FindObjects);
}

const ListedTool kFindObjects(10, FindObjectsTool);

}  // namespace
}  // namespace gramps_mcp::tree_service::records
