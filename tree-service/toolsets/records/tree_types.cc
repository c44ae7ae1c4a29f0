#include "tree-service/toolsets/records/tree_types.h"

#include "absl/strings/str_split.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service::records {
namespace {

// Properties are TEXT, except for years.
RecordsType TreeType(InstanceKind kind, Json definition, std::string_view properties) {
  definition["description"] = "The family tree's own, read-only.";
  for (const std::string_view name : absl::StrSplit(properties, ' ', absl::SkipEmpty()))
    definition["properties"].push_back(
        {{"name", name}, {"data_type", name.ends_with("year") ? "INTEGER" : "TEXT"}});
  RecordsType type = *RecordsType::Define(kind, definition);
  type.of_tree = true;
  return type;
}

RecordsType TreeObjectType(std::string_view name, std::string_view properties) {
  return TreeType(InstanceKind::kObject, {{"name", name}}, absl::StrCat("gramps_id ", properties));
}

RecordsType TreeRelationType(std::string_view name, const std::vector<std::string>& sources,
                             std::string_view target, std::string_view properties = "") {
  return TreeType(InstanceKind::kRelation,
                  {{"name", name},
                   {"source_object_type_names", sources},
                   {"target_object_type_names", Json::array({target})}},
                  properties);
}

void AddOccasion(const Genealogy& tree, EventId event, const std::string& prefix,
                 Json& properties) {
  const DateRange& when = tree[event].when;
  properties[prefix + "date"] = Phrases(tree).Date(event);
  properties[prefix + "place"] = Phrases(tree).Place(tree[event].place, when);
  if (when.known()) properties[prefix + "year"] = YearOf(when.first);
}

Json PersonProperties(const Genealogy& tree, const Record& record) {
  const Person& person = tree[tree.people().Of(record)];
  Json properties = {{"name", Phrases(tree).Title(record)}};
  if (person.stub) return properties;
  properties["sex"] = SexName(person.sex);
  const auto name = record.as<model::Person>().primary_name();
  properties["given_name"] = name.first_name();
  for (const auto surname : name.surnames()) {
    if (surname.is_primary()) properties["surname"] = surname.surname();
  }
  for (const auto& [event, type, prefix] :
       {std::tuple(person.birth, "Birth", "birth_"), std::tuple(person.death, "Death", "death_")}) {
    if (event && tree[*event].type == type) AddOccasion(tree, *event, prefix, properties);
  }
  return properties;
}

class RelationsFrom {
 public:
  RelationsFrom(const View& view, const Record& record, std::vector<TreeRelation>& found)
      : view_(view), record_(record), found_(found) {}

  void AddAll() {
    if (record_.type() > model::RecordType::kPlace) return;
    if (record_.type() == model::RecordType::kPerson) AddKin();
    using enum model::RecordType;
    for (const auto link : record_.as<model::AnyRecord>().events())
      Add("HAS_EVENT", kEvent, link.ref(), {{"role", link.role()}});
    for (const auto link : record_.as<model::Person>().associations())
      Add("ASSOCIATED_WITH", kPerson, link.ref(), {{"relation", link.relation()}});
    for (const auto link : record_.as<model::Place>().enclosed_by())
      Add("LIES_WITHIN", kPlace, link.ref());
    Add("TOOK_PLACE_AT", kPlace, record_.as<model::Event>().place());
    for (const std::string_view handle : record_.as<model::AnyRecord>().citations()) {
      const auto citation = view_.records().Get<model::Citation>(handle);
      Add("CITES_SOURCE", kSource, citation.source(), {{"page", citation.page()}});
    }
  }

 private:
  void Add(std::string_view type, model::RecordType target_type, std::string_view handle,
           Json properties = Json::object()) {
    if (const SharedRecord& target = view_.records().Find(target_type, handle))
      found_.push_back({type, &record_, target.get(), WithoutBlanks(std::move(properties))});
  }

  void AddKin() {
    const Genealogy& tree = view_.genealogy();
    const Person& person = tree[tree.people().Of(record_)];
    for (const ChildLink& own : person.parent_families) {
      const Family& family = tree[own.family];
      found_.push_back({"CHILD_IN", &record_, family.record});
      for (const Side side : kSides) {
        if (!family.parents[side]) continue;
        found_.push_back({"CHILD_OF",
                          &record_,
                          tree[*family.parents[side]].record,
                          {{"parent", ParentName(tree, family, side)},
                           {"link", DescentName(own.descent[side])}}});
      }
    }
    for (const FamilyId family : person.families)
      found_.push_back({"PARTNER_IN", &record_, tree[family].record});
  }

  const View& view_;
  const Record& record_;
  std::vector<TreeRelation>& found_;
};

// All that may have a relation to `record`: some are one citation or one family away.
std::vector<const Record*> PossibleSources(const Snapshot& records, const Record& record) {
  std::vector<const Record*> sources = records.Referrers(record.handle());
  for (const Record* between : std::vector(sources)) {
    if (between->type() == model::RecordType::kCitation ||
        (between->type() == model::RecordType::kFamily &&
         record.type() == model::RecordType::kPerson))
      std::ranges::copy(records.Referrers(between->handle()), std::back_inserter(sources));
  }
  std::ranges::sort(sources, {}, [](const Record* source) {
    return std::tuple(source->type(), source->IdRank());
  });
  sources.erase(std::ranges::unique(sources).begin(), sources.end());
  return sources;
}

}  // namespace

const std::vector<RecordsType>& TreeTypes(InstanceKind kind) {
  static const std::vector<RecordsType> kObjects = {
      TreeObjectType("Person",
                     "name given_name surname sex birth_date birth_year birth_place death_date "
                     "death_year death_place"),
      TreeObjectType("Family", "name relationship"),
      TreeObjectType("Event", "type date year place description"),
      TreeObjectType("Place", "name full_name type latitude longitude"),
      TreeObjectType("Source", "title author publication")};
  static const std::vector<RecordsType> kRelations = {
      TreeRelationType("CHILD_OF", {"Person"}, "Person", "parent link"),
      TreeRelationType("CHILD_IN", {"Person"}, "Family"),
      TreeRelationType("PARTNER_IN", {"Person"}, "Family"),
      TreeRelationType("ASSOCIATED_WITH", {"Person"}, "Person", "relation"),
      TreeRelationType("HAS_EVENT", {"Person", "Family"}, "Event", "role"),
      TreeRelationType("TOOK_PLACE_AT", {"Event"}, "Place"),
      TreeRelationType("LIES_WITHIN", {"Place"}, "Place"),
      TreeRelationType("CITES_SOURCE", {"Person", "Family", "Event", "Place"}, "Source", "page")};
  return kind == InstanceKind::kObject ? kObjects : kRelations;
}

Json TreeProperties(const View& view, const Record& record) {
  const Genealogy& tree = view.genealogy();
  Json properties;
  if (record.type() == model::RecordType::kPerson) {
    properties = PersonProperties(tree, record);
  } else if (record.type() == model::RecordType::kFamily) {
    properties = {{"name", Phrases(tree).Title(record)},
                  {"relationship", record.as<model::Family>().type()}};
  } else if (record.type() == model::RecordType::kEvent) {
    const auto event = record.as<model::Event>();
    properties = {{"type", event.type()}, {"description", event.description()}};
    AddOccasion(tree, tree.events().Of(record), "", properties);
  } else if (record.type() == model::RecordType::kPlace) {
    const auto place = record.as<model::Place>();
    properties = {{"name", place.name().value()},
                  {"full_name", Phrases(tree).Title(record)},
                  {"type", place.type()},
                  {"latitude", place.latitude()},
                  {"longitude", place.longitude()}};
  } else {
    const auto source = record.as<model::Source>();
    properties = {{"title", source.title()},
                  {"author", source.author()},
                  {"publication", source.publication()}};
  }
  properties["gramps_id"] = record.id();
  return WithoutBlanks(std::move(properties));
}

std::vector<TreeRelation> TreeRelations(const View& view, const Record& record, bool outgoing) {
  std::vector<TreeRelation> found;
  for (const Record* source :
       outgoing ? std::vector{&record} : PossibleSources(view.records(), record))
    RelationsFrom(view, *source, found).AddAll();
  if (!outgoing)
    std::erase_if(found, [&](const TreeRelation& relation) { return relation.target != &record; });
  return found;
}

}  // namespace gramps_mcp::tree_service::records
