#include "tree-service/toolsets/research/description.h"

#include "absl/algorithm/container.h"
#include "common/base/text.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service::research {
namespace {

constexpr size_t kLongestNoteBytes = 40'000;
constexpr size_t kLongestList = 200;

// Keeps an answer readable, whatever a record has collected.
void CutLongLists(Json& description) {
  for (const std::string& name : json::MemberNames(description)) {
    Json& list = description[name];
    if (list.is_object()) CutLongLists(list);
    if (!list.is_array() || list.size() <= kLongestList) continue;
    const size_t total = list.size();
    list.erase(list.begin() + kLongestList, list.end());
    description[name + "_total"] = total;
  }
}

class Describer {
 public:
  explicit Describer(const View& view) : records_(view.records()), tree_(view.genealogy()) {}

  Json OfPerson(const Record& record) const {
    const PersonId id = tree_.people().Of(record);
    const auto fields = record.as<model::Person>();
    Json person = phrases_.Person(id);
    AddParentsAndSiblings(id, person);
    AddFamilies(id, person);
    if (tree_[id].stub) return person;
    person["sex"] = SexName(tree_[id].sex);
    const model::Field& name =
        *model::ShapeOf(model::RecordType::kPerson).Find(field::kPrimaryName);
    person["names"].push_back(phrases_.Value(name, fields.primary_name().fields));
    for (const auto other : fields.alternate_names())
      person["names"].push_back(phrases_.Value(name, other.fields));
    person["events"] = Events(record);
    AddAssociations(record, person);
    AddAttachments(record, person);
    person["details"] = phrases_.Fields(
        record, {field::kPrimaryName, field::kAlternateNames, field::kGender, field::kEventRefList,
                 field::kParentFamilyList, field::kFamilyList, field::kPersonRefList,
                 field::kMediaList, field::kCitationList, field::kNoteList, field::kGrampsId});
    return person;
  }

  Json OfOther(const Record& record) const {
    Json other = {{"id", record.id()}, {"title", phrases_.Title(record)}};
    std::vector<std::string_view> said = {field::kMediaList, field::kCitationList, field::kNoteList,
                                          field::kGrampsId};
    AddAttachments(record, other);
    if (record.type() == model::RecordType::kFamily) {
      const Family& family = tree_[tree_.families().Of(record)];
      for (const Side side : kSides) {
        if (family.parents[side]) other["parents"].push_back(Parent(family, side));
      }
      for (const ChildLink& link : family.children) other["children"].push_back(Child(link));
      other["events"] = Events(record);
      said.insert(said.end(), {field::kFatherHandle, field::kMotherHandle, field::kChildRefList,
                               field::kEventRefList});
    } else if (record.type() == model::RecordType::kNote) {
      other["text"] = Shorten(record.as<model::Note>().text().string(), kLongestNoteBytes);
      said.emplace_back(field::kText);
    } else if (record.type() == model::RecordType::kSource) {
      other["documents"] = Documents(record);
      other.erase("media");
    }
    other["details"] = phrases_.Fields(record, said);
    return other;
  }

  Json Referrer(const Record& record, const Record* from) const {
    Json referrer = from->type() == model::RecordType::kPerson
                        ? phrases_.Person(tree_.people().Of(*from))
                        : Json{{"id", from->id()}, {"title", phrases_.Title(*from)}};
    referrer["type"] = model::NamesOf(from->type()).noun;
    for (const auto link : from->as<model::AnyRecord>().events()) {
      if (link.ref() == record.handle()) referrer["role"] = link.role();
    }
    for (const auto link : from->as<model::Source>().repositories()) {
      if (link.ref() == record.handle()) referrer["call_number"] = link.call_number();
    }
    if (from->type() == model::RecordType::kEvent) referrer["of"] = Principals(*from);
    return WithoutBlanks(std::move(referrer));
  }

 private:
  Json Principals(const Record& event) const {
    Json names = Json::array();
    for (const Record* holder : records_.Referrers(event.handle())) {
      if (holder->type() <= model::RecordType::kFamily && names.size() < 3)
        names.push_back(phrases_.Label(*holder));
    }
    return names;
  }

  void AddAttachments(const Record& record, Json& description) const {
    const auto fields = record.as<model::AnyRecord>();
    description["sources"] =
        phrases_.Labels(model::RecordType::kCitation, fields.citations().items);
    description["notes"] = phrases_.Labels(model::RecordType::kNote, fields.notes().items);
    description["media"] = phrases_.Labels(model::RecordType::kMedia, fields.media().items);
  }

  Json Events(const Record& holder) const {
    Json events = Json::array();
    for (const auto link : holder.as<model::AnyRecord>().events()) {
      const std::optional<EventId> id = tree_.events().Find(link.ref());
      if (!id) continue;
      const auto& [record, type, when, place] = tree_[*id];
      Json event = {
          {"id", record->id()},         {"type", type},
          {"date", phrases_.Date(*id)}, {"place", phrases_.Place(place, when)},
          {"role", link.role()},        {"description", record->as<model::Event>().description()}};
      AddAttachments(*record, event);
      for (Json& source : phrases_.Labels(model::RecordType::kCitation, link.citations().items))
        event["sources"].push_back(std::move(source));
      events.push_back(WithoutBlanks(std::move(event)));
    }
    return events;
  }

  Json Parent(const Family& family, Side side) const {
    Json parent = phrases_.Person(*family.parents[side]);
    parent["as"] = side == kFather ? "father" : "mother";
    return parent;
  }

  static void NoteDescent(Descent descent, Json& relative) {
    if (descent > Descent::kUnknown) relative["link"] = DescentName(descent);
  }

  // With the link to the parent on `side`, or without one to either.
  Json Child(const ChildLink& link, std::optional<Side> side = std::nullopt) const {
    Json child = phrases_.Person(link.child);
    NoteDescent(side ? link.descent[*side] : std::ranges::max(link.descent), child);
    return child;
  }

  void AddParentsAndSiblings(PersonId id, Json& person) const {
    absl::flat_hash_set<PersonId> seen = {id};
    const auto add_siblings = [&](FamilyId family, bool half) {
      for (const ChildLink& link : tree_[family].children) {
        if (!seen.insert(link.child).second) continue;
        Json& sibling = person["siblings"].emplace_back(Child(link));
        if (half) sibling["half"] = true;
      }
    };
    const auto& parent_families = tree_[id].parent_families;
    for (const ChildLink& own : parent_families) add_siblings(own.family, /*half=*/false);
    for (const ChildLink& own : parent_families) {
      const Family& family = tree_[own.family];
      for (const Side side : kSides) {
        if (!family.parents[side]) continue;
        Json& parent = person["parents"].emplace_back(Parent(family, side));
        parent["family"] = family.record->id();
        NoteDescent(own.descent[side], parent);
        if (own.descent[side] > Descent::kUnknown) continue;
        for (const FamilyId other : tree_[*family.parents[side]].families)
          add_siblings(other, /*half=*/true);
      }
    }
  }

  void AddFamilies(PersonId id, Json& person) const {
    for (const FamilyId own : tree_[id].families) {
      const Family& family = tree_[own];
      const std::optional<PersonId> other = family.PartnerOf(id);
      Json partner = other ? phrases_.Person(*other) : Json{{"name", "(unknown)"}};
      partner.update({{"family", family.record->id()},
                      {"relationship", family.record->as<model::Family>().type()},
                      {"events", Events(*family.record)}});
      person["partners"].push_back(WithoutBlanks(std::move(partner)));
      for (const ChildLink& link : family.children) {
        Json& child = person["children"].emplace_back(Child(link, family.SideOf(id)));
        child["family"] = family.record->id();
      }
    }
  }

  void AddAssociations(const Record& record, Json& person) const {
    const auto add = [&](std::string_view handle, const std::string& relation) {
      if (const std::optional<PersonId> other = tree_.people().Find(handle))
        person["associations"].emplace_back(phrases_.Person(*other))["as"] = relation;
    };
    for (const auto link : record.as<model::Person>().associations())
      add(link.ref(), std::string(link.relation()));
    for (const Record* other : records_.Referrers(record.handle())) {
      for (const auto link : other->as<model::Person>().associations()) {
        if (link.ref() != record.handle()) continue;
        add(other->handle(), absl::StrCat("has this person as ", link.relation()));
      }
    }
  }

  // A source's own media and those of its citations.
  Json Documents(const Record& source) const {
    std::vector<const Record*> holders = {&source};
    std::ranges::copy_if(
        records_.Referrers(source.handle()), std::back_inserter(holders),
        [](const Record* from) { return from->type() == model::RecordType::kCitation; });
    Json documents = Json::array();
    std::set<const Record*> seen;
    for (const Record* holder : holders) {
      for (const auto link : holder->as<model::AnyRecord>().media()) {
        const SharedRecord& media = records_.Find(model::RecordType::kMedia, link.ref());
        if (!media || !seen.insert(media.get()).second) continue;
        documents.push_back(WithoutBlanks({{"id", media->id()},
                                           {"title", phrases_.Title(*media)},
                                           {"media_type", media->as<model::Media>().mime()},
                                           {"citation", holder == &source ? "" : holder->id()},
                                           {"page", holder->as<model::Citation>().page()}}));
      }
    }
    return documents;
  }

  const Snapshot& records_;
  const Genealogy& tree_;
  const Phrases phrases_{tree_};
};

}  // namespace

Json Describe(const View& view, const Record& record, const catalog::Paging& paging) {
  const Describer describer(view);
  const bool is_person = record.type() == model::RecordType::kPerson;
  Json description =
      WithoutBlanks(is_person ? describer.OfPerson(record) : describer.OfOther(record));
  CutLongLists(description);
  description["type"] = model::NamesOf(record.type()).noun;
  if (is_person) return description;
  std::vector<const Record*> referrers = view.records().Referrers(record.handle());
  if (record.type() == model::RecordType::kFamily) {  // Its members are named already.
    std::erase_if(referrers,
                  [](const Record* from) { return from->type() == model::RecordType::kPerson; });
  }
  std::ranges::sort(referrers, {},
                    [](const Record* from) { return std::pair(from->type(), from->id()); });
  description.update(paging.Page("referred_by", referrers, [&](const Record* from) {
    return describer.Referrer(record, from);
  }));
  return description;
}

}  // namespace gramps_mcp::tree_service::research
