#include "tree-service/toolsets/research/description/description.h"

#include "absl/algorithm/container.h"
#include "common/base/text.h"
#include "tree-service/dna/recorded_matches.h"
#include "tree-service/toolsets/research/description/event_order.h"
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
    AddDnaMatches(id, person);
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
      for (const ChildLink& link : family.children)
        AddLinkDetails(link, other["children"].emplace_back(Child(link)));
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
    for (const auto link : fields.media()) {
      const SharedRecord& media = records_.Find(model::RecordType::kMedia, link.ref());
      Json details =
          LinkDetails(model::RecordType::kPerson, field::kMediaList, link.fields, {field::kRef});
      if (media && !details.empty()) description["media_details"][media->id()] = std::move(details);
    }
  }

  // What a link in one of a record's lists says, apart from the fields that are `said` otherwise.
  Json LinkDetails(model::RecordType type, const char* list, model::Packed link,
                   const std::vector<std::string_view>& said) const {
    return phrases_.Fields(*model::ShapeOf(type).Find(list)->shape, link, said);
  }

  Json OfEvent(model::EventRef<model::Packed> link, EventId id) const {
    const Event& node = tree_[id];
    const Record* record = node.record;
    Json event = {
        {"id", record->id()},        {"type", node.type},
        {"date", phrases_.Date(id)}, {"place", phrases_.Place(node.place, node.when)},
        {"role", link.role()},       {"description", record->as<model::Event>().description()}};
    if (node.IsDenied()) event["happened"] = false;
    AddAttachments(*record, event);
    for (Json& source : phrases_.Labels(model::RecordType::kCitation, link.citations().items))
      event["sources"].push_back(std::move(source));
    event["details"] = phrases_.Fields(
        *record, {field::kType, field::kDate, field::kPlace, field::kDescription, field::kMediaList,
                  field::kCitationList, field::kNoteList, field::kGrampsId});
    event["in_this_role"] =
        LinkDetails(model::RecordType::kPerson, field::kEventRefList, link.fields,
                    {field::kRef, field::kRole, field::kCitationList});
    return WithoutBlanks(std::move(event));
  }

  Json Events(const Record& holder) const {
    Json events = Json::array();
    for (const OrderedEvent& event : EventsInOrder(tree_, holder))
      events.push_back(OfEvent(event.link, event.id));
    return events;
  }

  Json Parent(const Family& family, Side side) const {
    Json parent = phrases_.Person(*family.parents[side]);
    parent["as"] = ParentName(tree_, family, side);
    return parent;
  }

  // The sources and notes on the link between a child and its parents.
  void AddLinkDetails(const ChildLink& own, Json& relative) const {
    for (const auto link : tree_[own.family].record->as<model::Family>().children()) {
      if (link.ref() != tree_[own.child].record->handle()) continue;
      relative.update(LinkDetails(model::RecordType::kFamily, field::kChildRefList, link.fields,
                                  {field::kRef, field::kFrel, field::kMrel}));
    }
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

  // Half, step or by adoption follows from the links of both to their parents.
  Json Sibling(PersonId of, const ChildLink& link) const {
    const auto own = absl::c_find_if(tree_[of].parent_families, [&](const ChildLink& other) {
      return other.family == link.family;
    });
    const bool one_family = own != tree_[of].parent_families.end();
    int shared = 0, parents = 0;
    Descent loosest = Descent::kBirth;
    for (const Side side : kSides) {
      const std::optional<PersonId> parent = tree_[link.family].parents[side];
      if (!parent || (!one_family && tree_.ParentOf(of, side).person != parent)) continue;
      const Descent descent =
          std::max(link.descent[side], one_family ? own->descent[side] : Descent::kBirth);
      ++parents;
      shared += descent <= Descent::kUnknown ? 1 : 0;
      loosest = std::max(loosest, descent);
    }
    Json sibling = phrases_.Person(link.child);
    NoteDescent(parents > 0 ? loosest : std::ranges::max(link.descent), sibling);
    if (shared == 1 && (!one_family || parents == 2)) sibling["half"] = true;
    return sibling;
  }

  void AddParentsAndSiblings(PersonId id, Json& person) const {
    absl::flat_hash_set<PersonId> seen = {id};
    const auto& parent_families = tree_[id].parent_families;
    const auto add_siblings = [&](FamilyId family) {
      for (const ChildLink& link : tree_[family].children) {
        if (seen.insert(link.child).second) person["siblings"].push_back(Sibling(id, link));
      }
    };
    for (const ChildLink& own : parent_families) add_siblings(own.family);
    for (const ChildLink& own : parent_families) {
      const Family& family = tree_[own.family];
      for (const Side side : kSides) {
        if (!family.parents[side]) continue;
        Json& parent = person["parents"].emplace_back(Parent(family, side));
        parent["family"] = family.record->id();
        NoteDescent(own.descent[side], parent);
        AddLinkDetails(own, parent);
        if (own.descent[side] > Descent::kUnknown) continue;
        for (const FamilyId other : tree_[*family.parents[side]].families) add_siblings(other);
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
    const auto add = [&](std::string_view handle, const std::string& relation, model::Packed link) {
      const std::optional<PersonId> other = tree_.people().Find(handle);
      if (!other) return;
      Json& associate = person["associations"].emplace_back(phrases_.Person(*other));
      associate["as"] = relation;
      associate.update(LinkDetails(model::RecordType::kPerson, field::kPersonRefList, link,
                                   {field::kRef, field::kRel}));
    };
    for (const auto link : record.as<model::Person>().associations())
      add(link.ref(), std::string(link.relation()), link.fields);
    for (const Record* other : records_.Referrers(record.handle())) {
      for (const auto link : other->as<model::Person>().associations()) {
        if (link.ref() != record.handle()) continue;
        add(other->handle(), absl::StrCat("has this person as ", link.relation()), link.fields);
      }
    }
  }

  void AddDnaMatches(PersonId id, Json& person) const {
    for (const dna::RecordedMatch& match : dna::MatchesOf(tree_, id)) {
      Json& shown = person["dna_matches"].emplace_back(phrases_.Person(match.person));
      if (match.segments > 0)
        shown.update(
            {{"cm", match.cm}, {"segments", match.segments}, {"longest_cm", match.longest_cm}});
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
