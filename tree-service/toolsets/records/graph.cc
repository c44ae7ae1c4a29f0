#include "tree-service/toolsets/records/graph.h"

#include "absl/algorithm/container.h"
#include "common/base/crypto.h"
#include "tree-service/toolsets/records/tree_types.h"

namespace gramps_mcp::tree_service::records {
namespace {

RecordsEnd EndOfRecord(const Record& record) {
  RecordsEnd end;
  end.set_type(model::NamesOf(record.type()).class_name);
  end.set_id(record.id());
  end.set_handle(record.handle());
  return end;
}

Json InstanceAsJson(const v1::RecordsInstance& instance, const char* type_key) {
  return {{"id", instance.id()},
          {"weight", instance.weight()},
          {"upsert_date", instance.upsert_date()},
          {type_key, instance.type()},
          {"properties", ParseOrNull(instance.properties())}};
}

Json TreeInstance(std::string_view id, const Record& changed, const char* type_key,
                  std::string_view type, Json properties) {
  return {{"id", id},
          {"weight", 1.0},
          {"upsert_date", IsoTime(absl::FromUnixSeconds(changed["change"].integer()))},
          {type_key, type},
          {"properties", std::move(properties)}};
}

Edge TreeEdge(TreeRelation relation) {
  Edge edge{EndOfRecord(*relation.source), EndOfRecord(*relation.target)};
  const std::string id = UuidFrom(shelf::Relation(relation.type, edge.source, edge.target) +
                                  Dump(relation.properties));
  edge.instance = TreeInstance(id, *relation.source, "relation_type_name", relation.type,
                               std::move(relation.properties));
  edge.instance.update({{"source_object_instance_id", edge.source.id()},
                        {"target_object_instance_id", edge.target.id()}});
  return edge;
}

bool MatchesAll(const std::vector<Filter>& filters, const Node& node) {
  return absl::c_all_of(
      filters, [&](const Filter& filter) { return filter.Matches(node.instance["properties"]); });
}

}  // namespace

std::string KeyOf(const RecordsEnd& end) {
  return end.handle().empty() ? end.id() : absl::StrCat(end.type(), ":", end.handle());
}

std::string shelf::ValueIndex(const Property& property, const Json& comparable) {
  return PathOf("value", property.name, Sha256Hex(Dump(comparable)).substr(0, 32));
}

std::string UuidFrom(std::string_view seed) {
  const std::string hex = Sha256Hex(seed);
  return absl::StrCat(hex.substr(0, 8), "-", hex.substr(8, 4), "-4", hex.substr(13, 3), "-8",
                      hex.substr(17, 3), "-", hex.substr(20, 12));
}

std::string IsoTime(absl::Time time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E6SZ", time, absl::UTCTimeZone());
}

Node NodeOf(const NotebookItem& object) {
  Node node{.instance = InstanceAsJson(object.instance(), "object_type_name")};
  node.end.set_type(object.instance().type());
  node.end.set_id(object.instance().id());
  return node;
}

absl::StatusOr<std::optional<RecordsType>> Graph::FindType(InstanceKind kind,
                                                           const std::string& name) const {
  const std::vector<RecordsType>& of_tree = TreeTypes(kind);
  if (const auto found = std::ranges::find(of_tree, name, &RecordsType::name);
      found != of_tree.end())
    return *found;
  ASSIGN_OR_RETURN(const std::optional<NotebookItem> item,
                   context_.notebook().Get(shelf::Type(kind, name)));
  if (!item) return std::nullopt;
  return RecordsType(kind, ParseOrNull(item->type().definition()));
}

absl::StatusOr<std::vector<RecordsType>> Graph::Types(InstanceKind kind) const {
  ASSIGN_OR_RETURN(const std::vector<NotebookItem> items,
                   context_.notebook().List(PathOf("type", NounOf(kind))));
  std::vector<RecordsType> types = TreeTypes(kind);
  for (const NotebookItem& item : items)
    types.emplace_back(kind, ParseOrNull(item.type().definition()));
  return types;
}

absl::StatusOr<RecordsType> Graph::Type(InstanceKind kind, const std::string& name) const {
  ASSIGN_OR_RETURN(std::optional<RecordsType> type, FindType(kind, name));
  if (type) return *std::move(type);
  ASSIGN_OR_RETURN(const std::vector<RecordsType> all, Types(kind));
  return absl::NotFoundError(absl::StrCat(
      "There is no ", NounOf(kind), " type ", Quote(name), ". There are: ",
      absl::StrJoin(all, ", ",
                    [](std::string* out, const RecordsType& other) { *out += other.name; }),
      "."));
}

absl::StatusOr<Node> Graph::TreeNode(const Record& record) {
  ASSIGN_OR_RETURN(const View* view, context_.view());
  return Node{EndOfRecord(record), TreeInstance(record.id(), record, "object_type_name",
                                                model::NamesOf(record.type()).class_name,
                                                TreeProperties(*view, record))};
}

absl::StatusOr<const Record*> Graph::RecordAt(const RecordsEnd& end) {
  ASSIGN_OR_RETURN(const View* view, context_.view());
  const std::optional<model::RecordType> type = model::RecordTypeNamed(end.type());
  return type ? view->records().Find(*type, end.handle()).get() : nullptr;
}

absl::StatusOr<const std::set<std::string>*> Graph::HiddenObjects() {
  if (hidden_objects_) return &*hidden_objects_;
  std::set<std::string> hidden;
  ASSIGN_OR_RETURN(const std::vector<NotebookItem> relations,
                   context_.notebook().Indexed(shelf::TreeLinkIndex()));
  for (const NotebookItem& relation : relations) {
    const RecordsEnd &source = relation.instance().source(), &target = relation.instance().target();
    for (const auto& [record, object] :
         {std::pair(&source, &target), std::pair(&target, &source)}) {
      if (record->handle().empty() || !object->handle().empty()) continue;
      // The object may have been filled in later, by somebody who sees more.
      ASSIGN_OR_RETURN(const std::optional<NotebookItem> item,
                       context_.notebook().Get(shelf::Object(*object)));
      const bool object_decides = item && WriterSawMore(*item, context_.rights());
      ASSIGN_OR_RETURN(const bool hides, context_.HidesLink(object_decides ? *item : relation,
                                                            record->type(), record->handle()));
      if (hides) hidden.insert(object->id());
    }
  }
  return &hidden_objects_.emplace(std::move(hidden));
}

absl::StatusOr<bool> Graph::IsHidden(const NotebookItem& item) {
  if (!PolicyFor(context_.rights()).any()) return false;
  ASSIGN_OR_RETURN(const std::set<std::string>* objects, HiddenObjects());
  const v1::RecordsInstance& instance = item.instance();
  bool hidden = objects->contains(instance.id());
  for (const RecordsEnd* end : {&instance.source(), &instance.target()}) {
    ASSIGN_OR_RETURN(const bool hides, end->handle().empty()
                                           ? objects->contains(end->id())
                                           : context_.HidesLink(item, end->type(), end->handle()));
    hidden |= hides;
  }
  return hidden;
}

absl::StatusOr<std::optional<Node>> Graph::Get(const RecordsEnd& end) {
  if (!end.handle().empty()) {
    ASSIGN_OR_RETURN(const Record* record, RecordAt(end));
    if (record == nullptr) return std::nullopt;
    return TreeNode(*record);
  }
  ASSIGN_OR_RETURN(const std::optional<NotebookItem> item,
                   context_.notebook().Get(shelf::Object(end)));
  ASSIGN_OR_RETURN(const bool hidden, item ? IsHidden(*item) : true);
  return hidden ? std::nullopt : std::optional(NodeOf(*item));
}

absl::StatusOr<std::optional<Node>> Graph::Get(const RecordsType& type, const std::string& id) {
  if (type.of_tree) {
    if (AsUuid(id)) return std::nullopt;
    ASSIGN_OR_RETURN(const View* view, context_.view());
    const absl::StatusOr<const Record*> record = view->Find(id, model::RecordTypeNamed(type.name));
    if (absl::IsNotFound(record.status())) return std::nullopt;
    RETURN_IF_ERROR(record.status());
    return TreeNode(**record);
  }
  RecordsEnd end;
  end.set_type(type.name);
  end.set_id(AsUuid(id).value_or("none"));
  return Get(end);
}

absl::StatusOr<std::optional<Node>> Graph::GetAmong(const Json& type_names, const std::string& id) {
  for (const Json& name : json::Items(type_names)) {
    ASSIGN_OR_RETURN(const RecordsType type, Type(InstanceKind::kObject, json::Text(name)));
    ASSIGN_OR_RETURN(std::optional<Node> node, Get(type, id));
    if (node) return node;
  }
  return std::nullopt;
}

absl::StatusOr<std::vector<Node>> Graph::Find(const RecordsType& type,
                                              const std::vector<Filter>& filters) {
  std::vector<Node> nodes;
  if (type.of_tree) {
    ASSIGN_OR_RETURN(const View* view, context_.view());
    for (const Record* record : view->records().ById(*model::RecordTypeNamed(type.name)).items()) {
      ASSIGN_OR_RETURN(Node node, TreeNode(*record));
      if (MatchesAll(filters, node)) nodes.push_back(std::move(node));
    }
    return nodes;
  }
  absl::Status status;
  const auto take = [&](const NotebookItem& item) {
    const absl::StatusOr<bool> hidden = IsHidden(item);
    status.Update(hidden.status());
    if (Node node = NodeOf(item); !hidden.value_or(true) && MatchesAll(filters, node))
      nodes.push_back(std::move(node));
    return status.ok();
  };
  const std::string all = shelf::Instances(InstanceKind::kObject, type.name);
  const auto indexed = std::ranges::max_element(filters, {}, [](const Filter& filter) {
    return filter.IndexedValues() == nullptr ? 0 : (filter.property().unique ? 2 : 1);
  });
  if (indexed == filters.end() || indexed->IndexedValues() == nullptr) {
    RETURN_IF_ERROR(context_.notebook().Scan(all, take));
  } else {
    for (const Json& value :
         std::set(indexed->IndexedValues()->begin(), indexed->IndexedValues()->end())) {
      ASSIGN_OR_RETURN(
          const std::vector<NotebookItem> items,
          context_.notebook().Indexed(shelf::ValueIndex(indexed->property(), value), all));
      absl::c_for_each(items, take);
    }
  }
  RETURN_IF_ERROR(status);
  return nodes;
}

absl::StatusOr<Edge> Graph::EdgeOf(const NotebookItem& relation) {
  Edge edge{relation.instance().source(), relation.instance().target(),
            InstanceAsJson(relation.instance(), "relation_type_name")};
  for (const auto& [end, side] :
       {std::pair(&edge.source, "source"), std::pair(&edge.target, "target")}) {
    if (!end->handle().empty()) {
      ASSIGN_OR_RETURN(const Record* record, RecordAt(*end));
      if (record != nullptr) end->set_id(record->id());
      if (record == nullptr) edge.instance[absl::StrCat(side, "_gone")] = true;
    }
    edge.instance[absl::StrCat(side, "_object_instance_id")] = end->id();
  }
  return edge;
}

absl::StatusOr<std::vector<Edge>> Graph::ShownEdges(
    const absl::StatusOr<std::vector<NotebookItem>>& stored) {
  RETURN_IF_ERROR(stored.status());
  std::vector<Edge> edges;
  for (const NotebookItem& relation : *stored) {
    ASSIGN_OR_RETURN(const bool hidden, IsHidden(relation));
    if (hidden) continue;
    ASSIGN_OR_RETURN(edges.emplace_back(), EdgeOf(relation));
  }
  return edges;
}

absl::StatusOr<std::vector<Edge>> Graph::Edges(const RecordsEnd& end, bool outgoing,
                                               const std::string& type) {
  const std::string of_type = type.empty() ? "" : shelf::Instances(InstanceKind::kRelation, type);
  ASSIGN_OR_RETURN(std::vector<Edge> edges, ShownEdges(context_.notebook().Indexed(
                                                shelf::EndIndex(end, outgoing), of_type)));
  if (end.handle().empty()) return edges;
  ASSIGN_OR_RETURN(const View* view, context_.view());
  ASSIGN_OR_RETURN(const Record* record, RecordAt(end));
  for (TreeRelation& relation :
       record == nullptr ? std::vector<TreeRelation>() : TreeRelations(*view, *record, outgoing)) {
    if (type.empty() || type == relation.type) edges.push_back(TreeEdge(std::move(relation)));
  }
  return edges;
}

absl::StatusOr<std::optional<Edge>> Graph::EdgeBetween(const RecordsType& type,
                                                       const std::string& from,
                                                       const std::string& to) {
  ASSIGN_OR_RETURN(const std::optional<Node> source, GetAmong(type.Ends(/*source=*/true), from));
  ASSIGN_OR_RETURN(const std::optional<Node> target, GetAmong(type.Ends(/*source=*/false), to));
  ASSIGN_OR_RETURN(
      std::vector<Edge> edges,
      source || target
          ? Edges((source ? source : target)->end, source.has_value(), type.name)
          : ShownEdges(context_.notebook().Indexed(
                shelf::TreeLinkIndex(), shelf::Instances(InstanceKind::kRelation, type.name))));
  // The id of a record that is gone may have been given to another.
  std::ranges::stable_sort(edges, {}, [](const Edge& edge) {
    return edge.instance.contains("source_gone") || edge.instance.contains("target_gone");
  });
  for (Edge& edge : edges) {
    if (edge.source.id() == (source ? source->end.id() : from) &&
        edge.target.id() == (target ? target->end.id() : to))
      return std::move(edge);
  }
  return std::nullopt;
}

}  // namespace gramps_mcp::tree_service::records
