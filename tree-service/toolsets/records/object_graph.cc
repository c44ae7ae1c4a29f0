#include "tree-service/toolsets/records/object_graph.h"

#include "absl/algorithm/container.h"
#include "common/base/crypto.h"
#include "tree-service/toolsets/records/tree_types.h"

namespace gramps_mcp::tree_service::records {
namespace {

ObjectRef RefTo(const Record& record) {
  ObjectRef end;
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
          {"upsert_date", IsoTime(absl::FromUnixSeconds(changed.as<model::AnyRecord>().change()))},
          {type_key, type},
          {"properties", std::move(properties)}};
}

RelationInstance AsInstance(TreeRelation link) {
  RelationInstance relation{RefTo(*link.source), RefTo(*link.target)};
  const std::string id = UuidFrom(paths::Relation(link.type, relation.source, relation.target) +
                                  Dump(link.properties));
  relation.json =
      TreeInstance(id, *link.source, "relation_type_name", link.type, std::move(link.properties));
  relation.json.update({{"source_object_instance_id", relation.source.id()},
                        {"target_object_instance_id", relation.target.id()}});
  return relation;
}

}  // namespace

bool MatchesAll(const std::vector<Filter>& filters, const ObjectInstance& object) {
  return absl::c_all_of(
      filters, [&](const Filter& filter) { return filter.Matches(object.json["properties"]); });
}

std::string UuidFrom(std::string_view seed) {
  const std::string hex = Sha256Hex(seed);
  return absl::StrCat(hex.substr(0, 8), "-", hex.substr(8, 4), "-4", hex.substr(13, 3), "-8",
                      hex.substr(17, 3), "-", hex.substr(20, 12));
}

std::string IsoTime(absl::Time time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E6SZ", time, absl::UTCTimeZone());
}

ObjectInstance ObjectOf(const NotebookItem& item) {
  ObjectInstance object{.json = InstanceAsJson(item.instance(), "object_type_name")};
  object.ref.set_type(item.instance().type());
  object.ref.set_id(item.instance().id());
  return object;
}

absl::StatusOr<std::optional<RecordsType>> ObjectGraph::FindType(InstanceKind kind,
                                                                 const std::string& name) const {
  const std::vector<RecordsType>& of_tree = TreeTypes(kind);
  if (const auto found = std::ranges::find(of_tree, name, &RecordsType::name);
      found != of_tree.end())
    return *found;
  ASSIGN_OR_RETURN(const std::optional<NotebookItem> item,
                   context_.notebook().Get(paths::Type(kind, name)));
  if (!item) return std::nullopt;
  return RecordsType(kind, ParseOrNull(item->type().definition()));
}

absl::StatusOr<std::vector<RecordsType>> ObjectGraph::Types(InstanceKind kind) const {
  ASSIGN_OR_RETURN(const std::vector<NotebookItem> items,
                   context_.notebook().List(PathOf("type", NounOf(kind))));
  std::vector<RecordsType> types = TreeTypes(kind);
  for (const NotebookItem& item : items)
    types.emplace_back(kind, ParseOrNull(item.type().definition()));
  return types;
}

absl::StatusOr<RecordsType> ObjectGraph::Type(InstanceKind kind, const std::string& name) const {
  ASSIGN_OR_RETURN(std::optional<RecordsType> type, FindType(kind, name));
  if (type) return *std::move(type);
  ASSIGN_OR_RETURN(const std::vector<RecordsType> all, Types(kind));
  return absl::NotFoundError(absl::StrCat(
      "There is no ", NounOf(kind), " type ", Quote(name), ". There are: ",
      absl::StrJoin(all, ", ",
                    [](std::string* out, const RecordsType& other) { *out += other.name; }),
      "."));
}

absl::StatusOr<ObjectInstance> ObjectGraph::TreeObject(const Record& record) {
  ASSIGN_OR_RETURN(const View* view, context_.view());
  return ObjectInstance{RefTo(record), TreeInstance(record.id(), record, "object_type_name",
                                                    model::NamesOf(record.type()).class_name,
                                                    TreeProperties(*view, record))};
}

absl::StatusOr<const Record*> ObjectGraph::RecordAt(const ObjectRef& end) {
  ASSIGN_OR_RETURN(const View* view, context_.view());
  const std::optional<model::RecordType> type = model::RecordTypeNamed(end.type());
  return type ? view->records().Find(*type, end.handle()).get() : nullptr;
}

absl::StatusOr<const std::set<std::string>*> ObjectGraph::HiddenObjects() {
  if (hidden_objects_) return &*hidden_objects_;
  std::set<std::string> hidden;
  ASSIGN_OR_RETURN(const std::vector<NotebookItem> relations,
                   context_.notebook().Indexed(paths::TreeLinkIndex()));
  for (const NotebookItem& relation : relations) {
    const ObjectRef &source = relation.instance().source(), &target = relation.instance().target();
    for (const auto& [record, object] :
         {std::pair(&source, &target), std::pair(&target, &source)}) {
      if (record->handle().empty() || !object->handle().empty()) continue;
      // Somebody who sees more may have updated the object after the relation was made.
      ASSIGN_OR_RETURN(const std::optional<NotebookItem> item,
                       context_.notebook().Get(paths::Object(*object)));
      const bool object_decides = item && WriterSawMore(*item, context_.rights());
      ASSIGN_OR_RETURN(const bool hides, context_.HidesLink(object_decides ? *item : relation,
                                                            record->type(), record->handle()));
      if (hides) hidden.insert(object->id());
    }
  }
  return &hidden_objects_.emplace(std::move(hidden));
}

absl::StatusOr<bool> ObjectGraph::IsHidden(const NotebookItem& item) {
  if (!PolicyFor(context_.rights()).any()) return false;
  ASSIGN_OR_RETURN(const std::set<std::string>* objects, HiddenObjects());
  const v1::RecordsInstance& instance = item.instance();
  bool hidden = objects->contains(instance.id());
  for (const ObjectRef* end : {&instance.source(), &instance.target()}) {
    ASSIGN_OR_RETURN(const bool hides, end->handle().empty()
                                           ? objects->contains(end->id())
                                           : context_.HidesLink(item, end->type(), end->handle()));
    hidden |= hides;
  }
  return hidden;
}

absl::StatusOr<std::optional<ObjectInstance>> ObjectGraph::Get(const ObjectRef& end) {
  if (!end.handle().empty()) {
    ASSIGN_OR_RETURN(const Record* record, RecordAt(end));
    if (record == nullptr) return std::nullopt;
    return TreeObject(*record);
  }
  ASSIGN_OR_RETURN(const std::optional<NotebookItem> item,
                   context_.notebook().Get(paths::Object(end)));
  ASSIGN_OR_RETURN(const bool hidden, item ? IsHidden(*item) : true);
  return hidden ? std::nullopt : std::optional(ObjectOf(*item));
}

absl::StatusOr<std::optional<ObjectInstance>> ObjectGraph::Get(const RecordsType& type,
                                                               const std::string& id) {
  if (type.of_tree) {
    if (AsUuid(id)) return std::nullopt;
    ASSIGN_OR_RETURN(const View* view, context_.view());
    const absl::StatusOr<const Record*> record = view->Find(id, model::RecordTypeNamed(type.name));
    if (absl::IsNotFound(record.status())) return std::nullopt;
    RETURN_IF_ERROR(record.status());
    return TreeObject(**record);
  }
  ObjectRef end;
  end.set_type(type.name);
  end.set_id(AsUuid(id).value_or("none"));
  return Get(end);
}

absl::StatusOr<std::optional<ObjectInstance>> ObjectGraph::GetAmong(const Json& type_names,
                                                                    const std::string& id) {
  for (const Json& name : json::Items(type_names)) {
    ASSIGN_OR_RETURN(const RecordsType type, Type(InstanceKind::kObject, json::Text(name)));
    ASSIGN_OR_RETURN(std::optional<ObjectInstance> object, Get(type, id));
    if (object) return object;
  }
  return std::nullopt;
}

absl::StatusOr<std::vector<ObjectInstance>> ObjectGraph::Find(const RecordsType& type,
                                                              const std::vector<Filter>& filters) {
  std::vector<ObjectInstance> objects;
  if (type.of_tree) {
    ASSIGN_OR_RETURN(const View* view, context_.view());
    for (const Record* record : view->records().ById(*model::RecordTypeNamed(type.name)).items()) {
      ASSIGN_OR_RETURN(ObjectInstance object, TreeObject(*record));
      if (MatchesAll(filters, object)) objects.push_back(std::move(object));
    }
    return objects;
  }
  absl::Status status;
  const auto take = [&](const NotebookItem& item) {
    const absl::StatusOr<bool> hidden = IsHidden(item);
    status.Update(hidden.status());
    if (ObjectInstance object = ObjectOf(item);
        !hidden.value_or(true) && MatchesAll(filters, object))
      objects.push_back(std::move(object));
    return status.ok();
  };
  const std::string all = paths::Instances(InstanceKind::kObject, type.name);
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
          context_.notebook().Indexed(paths::ValueIndex(indexed->property(), value), all));
      absl::c_for_each(items, take);
    }
  }
  RETURN_IF_ERROR(status);
  return objects;
}

absl::StatusOr<RelationInstance> ObjectGraph::RelationOf(const NotebookItem& item) {
  RelationInstance relation{item.instance().source(), item.instance().target(),
                            InstanceAsJson(item.instance(), "relation_type_name")};
  for (const auto& [end, side] :
       {std::pair(&relation.source, "source"), std::pair(&relation.target, "target")}) {
    if (!end->handle().empty()) {
      ASSIGN_OR_RETURN(const Record* record, RecordAt(*end));
      if (record != nullptr) end->set_id(record->id());
      if (record == nullptr) relation.json[absl::StrCat(side, "_gone")] = true;
    }
    relation.json[absl::StrCat(side, "_object_instance_id")] = end->id();
  }
  return relation;
}

absl::StatusOr<std::vector<RelationInstance>> ObjectGraph::VisibleRelations(
    const absl::StatusOr<std::vector<NotebookItem>>& stored) {
  RETURN_IF_ERROR(stored.status());
  std::vector<RelationInstance> relations;
  for (const NotebookItem& relation : *stored) {
    ASSIGN_OR_RETURN(const bool hidden, IsHidden(relation));
    if (hidden) continue;
    ASSIGN_OR_RETURN(relations.emplace_back(), RelationOf(relation));
  }
  return relations;
}

absl::StatusOr<std::vector<RelationInstance>> ObjectGraph::RelationsAt(const ObjectRef& end,
                                                                       bool outgoing,
                                                                       const std::string& type) {
  const std::string of_type = type.empty() ? "" : paths::Instances(InstanceKind::kRelation, type);
  ASSIGN_OR_RETURN(
      std::vector<RelationInstance> relations,
      VisibleRelations(context_.notebook().Indexed(paths::EndIndex(end, outgoing), of_type)));
  if (end.handle().empty()) return relations;
  ASSIGN_OR_RETURN(const View* view, context_.view());
  ASSIGN_OR_RETURN(const Record* record, RecordAt(end));
  for (TreeRelation& relation :
       record == nullptr ? std::vector<TreeRelation>() : TreeRelations(*view, *record, outgoing)) {
    if (type.empty() || type == relation.type) relations.push_back(AsInstance(std::move(relation)));
  }
  return relations;
}

absl::StatusOr<std::optional<RelationInstance>> ObjectGraph::RelationBetween(
    const RecordsType& type, const std::string& from, const std::string& to) {
  ASSIGN_OR_RETURN(const std::optional<ObjectInstance> source,
                   GetAmong(type.Ends(/*source=*/true), from));
  ASSIGN_OR_RETURN(const std::optional<ObjectInstance> target,
                   GetAmong(type.Ends(/*source=*/false), to));
  ASSIGN_OR_RETURN(
      std::vector<RelationInstance> relations,
      source || target
          ? RelationsAt((source ? source : target)->ref, source.has_value(), type.name)
          : VisibleRelations(context_.notebook().Indexed(
                paths::TreeLinkIndex(), paths::Instances(InstanceKind::kRelation, type.name))));
  // Gramps may give a deleted record's id to another, so relations with both ends come first.
  std::ranges::stable_sort(relations, {}, [](const RelationInstance& relation) {
    return relation.json.contains("source_gone") || relation.json.contains("target_gone");
  });
  for (RelationInstance& relation : relations) {
    if (relation.source.id() == (source ? source->ref.id() : from) &&
        relation.target.id() == (target ? target->ref.id() : to))
      return std::move(relation);
  }
  return std::nullopt;
}

}  // namespace gramps_mcp::tree_service::records
