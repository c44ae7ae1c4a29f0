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

void AddOccasion(const Genealogy& tree, int event, const std::string& prefix, Json& properties) {
  if (event == kNone) return;
  const auto& [record, type, when, place] = tree.events()[event];
  properties[prefix + "date"] = Phrases(tree).Date(event);
  properties[prefix + "place"] = Phrases(tree).Place(place, when);
  if (when.known()) properties[prefix + "year"] = YearOf(when.first);
}

Json PersonProperties(const Genealogy& tree, const Record& record) {
  const Genealogy::Person& person = tree.people()[tree.NumberOf(record)];
  Json properties = {{"name", Phrases(tree).Title(record)}};
  if (person.stub) return properties;
  properties["sex"] = SexName(person.sex);
  properties["given_name"] = record["primary_name"]["first_name"].text();
  for (const model::Packed surname : record["primary_name"]["surname_list"]) {
    if (surname["primary"].integer() != 0) properties["surname"] = surname["surname"].text();
  }
  for (const auto& [event, type, prefix] :
       {std::tuple(person.birth, "Birth", "birth_"), std::tuple(person.death, "Death", "death_")}) {
    if (event != kNone && tree.events()[event].type == type)
      AddOccasion(tree, event, prefix, properties);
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
    for (const model::Packed link : record_["event_ref_list"])
      Add("HAS_EVENT", model::RecordType::kEvent, link["ref"], {{"role", link["role"].text()}});
    for (const model::Packed link : record_["person_ref_list"])
      Add("ASSOCIATED_WITH", model::RecordType::kPerson, link["ref"],
          {{"relation", link["rel"].text()}});
    for (const model::Packed link : record_["placeref_list"])
      Add("LIES_WITHIN", model::RecordType::kPlace, link["ref"]);
    Add("TOOK_PLACE_AT", model::RecordType::kPlace, record_["place"]);
    for (const model::Packed handle : record_["citation_list"]) {
      const model::Packed citation =
          view_.records().FieldsOf(model::RecordType::kCitation, handle.text());
      Add("CITES_SOURCE", model::RecordType::kSource, citation["source_handle"],
          {{"page", citation["page"].text()}});
    }
  }

 private:
  void Add(std::string_view type, model::RecordType target_type, model::Packed handle,
           Json properties = Json::object()) {
    if (const SharedRecord& target = view_.records().Find(target_type, handle.text()))
      found_.push_back({type, &record_, target.get(), WithoutBlanks(std::move(properties))});
  }

  void AddKin() {
    const Genealogy& tree = view_.genealogy();
    const Genealogy::Person& person = tree.people()[tree.NumberOf(record_)];
    for (const Genealogy::ChildLink& home : person.parent_families) {
      const Genealogy::Family& family = tree.families()[home.family];
      found_.push_back({"CHILD_IN", &record_, family.record});
      for (const int side : {0, 1}) {
        if (family.parents[side] == kNone) continue;
        found_.push_back({"CHILD_OF",
                          &record_,
                          tree.people()[family.parents[side]].record,
                          {{"parent", side == 0 ? "father" : "mother"},
                           {"link", DescentName(home.descent[side])}}});
      }
    }
    for (const int family : person.families)
      found_.push_back({"PARTNER_IN", &record_, tree.families()[family].record});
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
    return std::tuple(source->type(), source->id(), source);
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
  const auto text = [&](const char* field) { return record[field].text(); };
  Json properties;
  switch (record.type()) {
    case model::RecordType::kPerson:
      properties = PersonProperties(tree, record);
      break;
    case model::RecordType::kFamily:
      properties = {{"name", Phrases(tree).Title(record)}, {"relationship", text("type")}};
      break;
    case model::RecordType::kEvent:
      properties = {{"type", text("type")}, {"description", text("description")}};
      AddOccasion(tree, tree.NumberOf(record), "", properties);
      break;
    case model::RecordType::kPlace:
      properties = {{"name", record["name"]["value"].text()},
                    {"full_name", Phrases(tree).Title(record)},
                    {"type", text("place_type")},
                    {"latitude", text("lat")},
                    {"longitude", text("long")}};
      break;
    default:
      properties = {
          {"title", text("title")}, {"author", text("author")}, {"publication", text("pubinfo")}};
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
