#include "tree-service/toolsets/records/edits.h"

#include "common/catalog/schema.h"

namespace gramps_mcp::tree_service::records {

absl::Status WriteRecords(NotebookContext& context,
                          const std::function<absl::Status(ObjectGraph&, Notebook::Edit&)>& work) {
  // Opening the view may take a while, so it is done before the write makes other writers wait.
  if (PolicyFor(context.rights()).any()) RETURN_IF_ERROR(context.view().status());
  return context.notebook().Write([&](Notebook::Edit& edit) {
    ObjectGraph graph(context);
    return work(graph, edit);
  });
}

absl::StatusOr<RecordsType> WritableType(const ObjectGraph& graph, InstanceKind kind,
                                         const std::string& name) {
  ASSIGN_OR_RETURN(RecordsType type, graph.Type(kind, name));
  if (type.of_tree)
    return Invalid(
        name, " is the tree's own and read-only here. WriteRecords the tree with apply_changes.");
  return type;
}

Json InstanceSchema(InstanceKind kind) {
  using namespace schema;  // NOLINT(google-build-using-namespace)
  Json members = {{"id", String("A UUID. Left out, a new one is made.")},
                  {"weight", {{"type", "number"}, {"minimum", 0}, {"maximum", 10}}},
                  {"upsert_date", String("ISO 8601. Default now.")},
                  {"properties", Of("object", "Values by property name.")}};
  if (kind == InstanceKind::kObject) {
    members["object_type_name"] = String();
    return Closed(members, {"object_type_name", "properties"});
  }
  members["relation_type_name"] = String();
  members["source_object_instance_id"] = members["target_object_instance_id"] =
      String("A UUID or a Gramps id.");
  return Closed(members,
                {"relation_type_name", "source_object_instance_id", "target_object_instance_id"});
}

absl::StatusOr<std::string> GivenIdOr(const Json& given, const std::string& otherwise) {
  if (!given.contains("id")) return otherwise;
  if (std::optional<std::string> id = AsUuid(json::Text(json::At(given, "id"))))
    return *std::move(id);
  return Invalid("`id` must be a UUID, not ", Quote(json::Text(json::At(given, "id"))),
                 ". Leave it out to get a new one.");
}

absl::StatusOr<NotebookItem> UpdatedItem(ObjectGraph& graph, const RecordsType& type,
                                         const std::string& name, v1::RecordsInstance instance,
                                         const Json& given) {
  const Notebook& notebook = graph.context().notebook();
  ASSIGN_OR_RETURN(const std::optional<NotebookItem> old, notebook.Get(name));
  ASSIGN_OR_RETURN(const bool hidden, old ? graph.IsHidden(*old) : false);
  if (old && !given.contains("id")) instance.set_id(old->instance().id());
  ASSIGN_OR_RETURN(const std::vector<NotebookItem> holders,
                   notebook.Indexed(paths::IdIndex(instance.id())));
  if (hidden || (!holders.empty() && holders[0].name() != name))
    return Invalid("That id, or that relation, is taken by something else.");
  if (given.contains("upsert_date") && !AsTime(json::Text(json::At(given, "upsert_date"))))
    return Invalid("`upsert_date` must be in ISO 8601, such as 2024-01-15T10:00:00Z.");

  ASSIGN_OR_RETURN(const Json properties,
                   type.Updated(old ? ParseOrNull(old->instance().properties()) : Json::object(),
                                json::At(given, "properties")));
  instance.set_type(type.name);
  instance.set_properties(Dump(properties));
  instance.set_weight(given.value("weight", old ? old->instance().weight() : 1.0));
  instance.set_upsert_date(given.value("upsert_date", IsoTime(notebook.Now())));
  const std::string all = paths::Instances(type.kind, type.name);
  NotebookItem item = notebook.NewItem(name, all, graph.context().rights());
  item.add_indexes(paths::IdIndex(instance.id()));
  *item.mutable_instance() = std::move(instance);
  for (const Property& property : type.properties) {
    const Json& value = json::At(properties, property.name);
    if (!property.indexed || value.is_null()) continue;
    const std::string index = paths::ValueIndex(property, property.Comparable(value));
    item.add_indexes(index);
    if (!property.unique) continue;
    ASSIGN_OR_RETURN(const std::vector<NotebookItem> others, notebook.Indexed(index, all));
    if (others.empty() || others[0].name() == name) continue;
    ASSIGN_OR_RETURN(const bool unseen, graph.IsHidden(others[0]));
    return Invalid("The property ", Quote(property.name), " of ", type.name,
                   " must be unique, and ", unseen ? "another" : others[0].instance().id(),
                   " already has this value.");
  }
  return item;
}

}  // namespace gramps_mcp::tree_service::records
