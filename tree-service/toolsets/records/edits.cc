#include "tree-service/toolsets/records/edits.h"

#include "absl/time/clock.h"

namespace gramps_mcp::tree_service::records {
namespace {

constexpr std::string_view kTypesGroup = "types";

// What a write reads is read anew on each of its tries.
absl::Status Change(NotebookContext& context,
                    const std::function<absl::Status(Graph&, Notebook::Edit&)>& work) {
  if (PolicyFor(context.rights()).any())
    RETURN_IF_ERROR(context.view().status());  // Not while others wait.
  return context.notebook().Write([&](Notebook::Edit& edit) {
    Graph graph(context);
    return work(graph, edit);
  });
}

absl::StatusOr<RecordsType> WritableType(const Graph& graph, InstanceKind kind,
                                         const std::string& name) {
  ASSIGN_OR_RETURN(RecordsType type, graph.Type(kind, name));
  if (type.of_tree)
    return Invalid(name,
                   " is the tree's own and read-only here. Change the tree with apply_changes.");
  return type;
}

absl::Status CheckUnused(Graph& graph, const Notebook::Edit& edit, const RecordsType& type) {
  const std::string instances = shelf::Instances(type.kind, type.name);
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

absl::StatusOr<std::string> IdFor(const Json& given, const std::string& otherwise) {
  if (!given.contains("id")) return otherwise;
  if (std::optional<std::string> id = AsUuid(json::Text(given["id"]))) return *std::move(id);
  return Invalid("`id` must be a UUID, not ", Quote(json::Text(given["id"])),
                 ". Leave it out to get a new one.");
}

// The item for `instance`, with what is given laid over what was stored.
absl::StatusOr<NotebookItem> Filled(Graph& graph, const RecordsType& type, const std::string& name,
                                    v1::RecordsInstance instance, const Json& given) {
  const Notebook& notebook = graph.context().notebook();
  ASSIGN_OR_RETURN(const std::optional<NotebookItem> old, notebook.Get(name));
  ASSIGN_OR_RETURN(const bool hidden, old ? graph.IsHidden(*old) : false);
  if (old && !given.contains("id")) instance.set_id(old->instance().id());
  ASSIGN_OR_RETURN(const std::vector<NotebookItem> holders,
                   notebook.Indexed(shelf::IdIndex(instance.id())));
  if (hidden || (!holders.empty() && holders[0].name() != name))
    return Invalid("That id, or that relation, is taken by something else.");
  if (given.contains("upsert_date") && !AsTime(json::Text(given["upsert_date"])))
    return Invalid("`upsert_date` must be in ISO 8601, such as 2024-01-15T10:00:00Z.");

  ASSIGN_OR_RETURN(const Json properties,
                   type.Updated(old ? ParseOrNull(old->instance().properties()) : Json::object(),
                                json::At(given, "properties")));
  instance.set_type(type.name);
  instance.set_properties(Dump(properties));
  instance.set_weight(given.value("weight", old ? old->instance().weight() : 1.0));
  instance.set_upsert_date(given.value("upsert_date", IsoTime(absl::Now())));
  const std::string all = shelf::Instances(type.kind, type.name);
  NotebookItem item = NewItem(name, all, graph.context().rights());
  item.add_indexes(shelf::IdIndex(instance.id()));
  *item.mutable_instance() = std::move(instance);
  for (const Property& property : type.properties) {
    const Json& value = json::At(properties, property.name);
    if (!property.indexed || value.is_null()) continue;
    const std::string index = shelf::ValueIndex(property, property.Comparable(value));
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

absl::StatusOr<RecordsEnd> EndFor(Graph& graph, const RecordsType& type, const Json& given,
                                  bool source) {
  const char* argument = source ? "source_object_instance_id" : "target_object_instance_id";
  ASSIGN_OR_RETURN(const std::optional<Node> node,
                   graph.GetAmong(type.Ends(source), json::Text(given[argument])));
  if (node) return node->end;
  return Invalid(
      "`", argument, "` of ", type.name, " must be an existing ",
      absl::StrJoin(json::Items(type.Ends(source)), " or ",
                    [](std::string* out, const Json& name) { *out += json::Text(name); }),
      ", and ", Quote(json::Text(given[argument])), " is none.");
}

}  // namespace

absl::Status CreateType(NotebookContext& context, InstanceKind kind, const Json& definition) {
  ASSIGN_OR_RETURN(const RecordsType type, RecordsType::Define(kind, definition));
  return Change(context, [&](Graph& graph, Notebook::Edit& edit) -> absl::Status {
    ASSIGN_OR_RETURN(const std::vector<RecordsType> others, graph.Types(kind));
    for (const RecordsType& other : others) {
      if (other.definition == type.definition) return absl::OkStatus();
      if (!SameIgnoringCase(other.name, type.name)) continue;
      return Invalid("The name ", other.name,
                     other.of_tree ? " is reserved for the tree's own records"
                                   : " is taken by a type with another definition",
                     ". Choose another.");
    }
    for (const bool source : {true, false}) {
      for (const Json& end : json::Items(type.Ends(source)))
        RETURN_IF_ERROR(graph.Type(InstanceKind::kObject, json::Text(end)).status());
    }
    if (edit.CountOf(std::string(kTypesGroup)) >= kMaxTypes)
      return Invalid("A tree may have ", kMaxTypes, " types. Delete one first.");
    NotebookItem item =
        NewItem(shelf::Type(kind, type.name), std::string(kTypesGroup), context.rights());
    item.mutable_type()->set_definition(Dump(type.definition));
    edit.Put(std::move(item));
    return absl::OkStatus();
  });
}

absl::Status DeleteType(NotebookContext& context, InstanceKind kind, const std::string& name) {
  return Change(context, [&](Graph& graph, Notebook::Edit& edit) -> absl::Status {
    ASSIGN_OR_RETURN(const RecordsType type, WritableType(graph, kind, name));
    edit.Delete(shelf::Type(kind, name));
    return CheckUnused(graph, edit, type);
  });
}

absl::StatusOr<Json> UpsertObject(NotebookContext& context, const Json& given,
                                  const std::string& new_id) {
  RecordsEnd end;
  end.set_type(json::Text(given["object_type_name"]));
  Json result;
  RETURN_IF_ERROR(Change(context, [&](Graph& graph, Notebook::Edit& edit) -> absl::Status {
    ASSIGN_OR_RETURN(const RecordsType type,
                     WritableType(graph, InstanceKind::kObject, end.type()));
    ASSIGN_OR_RETURN(*end.mutable_id(), IdFor(given, new_id));
    v1::RecordsInstance instance;
    instance.set_id(end.id());
    ASSIGN_OR_RETURN(NotebookItem item,
                     Filled(graph, type, shelf::Object(end), std::move(instance), given));
    result = NodeOf(item).instance;
    edit.Put(std::move(item));
    return absl::OkStatus();
  }));
  return result;
}

absl::StatusOr<Json> AddRelation(NotebookContext& context, const Json& given,
                                 const std::string& new_id) {
  Json result;
  RETURN_IF_ERROR(Change(context, [&](Graph& graph, Notebook::Edit& edit) -> absl::Status {
    ASSIGN_OR_RETURN(const RecordsType type, WritableType(graph, InstanceKind::kRelation,
                                                          json::Text(given["relation_type_name"])));
    ASSIGN_OR_RETURN(const RecordsEnd source, EndFor(graph, type, given, /*source=*/true));
    ASSIGN_OR_RETURN(const RecordsEnd target, EndFor(graph, type, given, /*source=*/false));
    v1::RecordsInstance instance;
    ASSIGN_OR_RETURN(*instance.mutable_id(), IdFor(given, new_id));
    *instance.mutable_source() = source;
    *instance.mutable_target() = target;
    ASSIGN_OR_RETURN(NotebookItem item,
                     Filled(graph, type, shelf::Relation(type.name, source, target),
                            std::move(instance), given));
    item.add_indexes(shelf::EndIndex(source, /*source=*/true));
    item.add_indexes(shelf::EndIndex(target, /*source=*/false));
    if (!source.handle().empty() || !target.handle().empty())
      item.add_indexes(shelf::TreeLinkIndex());
    ASSIGN_OR_RETURN(Edge edge, graph.EdgeOf(item));
    result = std::move(edge.instance);
    edit.Put(std::move(item));
    return absl::OkStatus();
  }));
  return result;
}

absl::StatusOr<bool> DeleteObject(NotebookContext& context, const std::string& type_name,
                                  const std::string& id) {
  bool found = false;
  RETURN_IF_ERROR(Change(context, [&](Graph& graph, Notebook::Edit& edit) -> absl::Status {
    ASSIGN_OR_RETURN(const RecordsType type, WritableType(graph, InstanceKind::kObject, type_name));
    ASSIGN_OR_RETURN(const std::optional<Node> node, graph.Get(type, id));
    found = node.has_value();
    if (!found) return absl::OkStatus();
    edit.Delete(shelf::Object(node->end));
    for (const bool source : {true, false}) {
      ASSIGN_OR_RETURN(const std::vector<NotebookItem> relations,
                       context.notebook().Indexed(shelf::EndIndex(node->end, source)));
      for (const NotebookItem& relation : relations) {
        ASSIGN_OR_RETURN(const bool hidden, graph.IsHidden(relation));
        if (hidden)
          return Invalid("It has a relation that is hidden from you, which would be lost with it.");
        edit.Delete(relation.name());
      }
    }
    return absl::OkStatus();
  }));
  return found;
}

absl::StatusOr<bool> DeleteRelation(NotebookContext& context, const std::string& type_name,
                                    const std::string& from, const std::string& to) {
  bool found = false;
  RETURN_IF_ERROR(Change(context, [&](Graph& graph, Notebook::Edit& edit) -> absl::Status {
    ASSIGN_OR_RETURN(const RecordsType type,
                     WritableType(graph, InstanceKind::kRelation, type_name));
    ASSIGN_OR_RETURN(const std::optional<Edge> edge, graph.EdgeBetween(type, from, to));
    found = edge.has_value();
    if (found) edit.Delete(shelf::Relation(type.name, edge->source, edge->target));
    return absl::OkStatus();
  }));
  return found;
}

}  // namespace gramps_mcp::tree_service::records
