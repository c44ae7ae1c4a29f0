// Brings a genealogy up to date. A first build is the update of an empty one.
#include "absl/algorithm/container.h"
#include "tree-service/graph/genealogy.h"
#include "tree-service/graph/loops.h"

namespace gramps_mcp::tree_service {
namespace {

using model::RecordType;

Descent DescentNamed(std::string_view relation) {
  if (relation == "Birth") return Descent::kBirth;
  if (relation == "Adopted") return Descent::kAdoption;
  if (relation == "Foster") return Descent::kFostering;
  if (relation == "Stepchild") return Descent::kStep;
  // A custom name may mean anything, "Biological" included.
  return relation == "Sponsored" || relation == "None" ? Descent::kOther : Descent::kUnknown;
}

Sex SexOf(const Record& person) {
  return static_cast<Sex>(std::clamp<int64_t>(person.as<model::Person>().gender(), 0, 2));
}

// Other roles, such as that of a parent who is named in a record, do not show that somebody lived.
bool IsAttendant(model::EventRef<model::Packed> link) {
  constexpr std::string_view kRoles[] = {"Witness",   "Clergy",    "Celebrant", "Aide",
                                         "Informant", "Godparent", "Officiator"};
  return absl::c_contains(kRoles, link.role());
}

LetterPairs LettersOfAttributes(const Record& record) {
  LetterPairs letters;
  for (const auto attribute : record.as<model::AnyRecord>().attributes()) {
    letters.Add(attribute.type());
    letters.Add(attribute.value());
  }
  return letters;
}

template <typename Key>
void SortAndDeduplicate(std::vector<Key>& ids) {
  std::ranges::sort(ids, {}, &Key::slot);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
}

template <typename List, typename Test>
void EraseIf(List& list, const Test& test) {
  list.erase(std::remove_if(list.begin(), list.end(), test), list.end());
}

}  // namespace

// Nodes are read again in the order in which they depend on each other: places, events, families
// and people. Each step adds to the nodes that the later ones must read.
class GenealogyUpdate {
 public:
  GenealogyUpdate(Genealogy& tree, const Changes& changes)
      : tree_(tree),
        first_build_(tree.people_.slots() + tree.families_.slots() + tree.events_.slots() +
                         tree.places_.slots() ==
                     0),
        places_(tree.places_.Follow(changes, RecordType::kPlace)),
        events_(tree.events_.Follow(changes, RecordType::kEvent)),
        families_(tree.families_.Follow(changes, RecordType::kFamily)),
        people_(tree.people_.Follow(changes, RecordType::kPerson)) {
    for (const auto& [before, after] : changes) {
      // A place may have thousands of events, which depend only on its being there.
      const Record& record = before != nullptr ? *before : *after;
      const bool came_or_went = before == nullptr || after == nullptr;
      if (record.type() == RecordType::kPerson || record.type() == RecordType::kEvent ||
          (record.type() == RecordType::kPlace && came_or_went)) {
        MarkReferrers(record);
      }
    }
  }

  Genealogy::Delta Run(Genealogy::IsStub is_stub) && {
    SortAndDeduplicate(places_);
    for (const PlaceId place : places_) ReadPlace(place);
    SortAndDeduplicate(events_);
    for (const EventId event : std::exchange(events_, {})) ReadEvent(event);
    std::erase_if(tree_.event_types_, [](const auto& type) { return type.second.events == 0; });
    SortAndDeduplicate(families_);
    for (const FamilyId family : families_) ReadFamily(family);
    SortAndDeduplicate(people_);
    ReadPeople(is_stub);
    absl::erase_if(relinked_, [&](PersonId person) { return tree_[person].record == nullptr; });
    MarkLoops();
    return {std::move(people_), std::move(relinked_)};
  }

 private:
  void MarkReferrers(const Record& record) {
    if (first_build_) return;  // Everything is marked already.
    for (const Record* from : tree_.records().Referrers(record.handle())) {
      if (from->type() == RecordType::kPlace) places_.push_back(tree_.places_.Of(*from));
      if (from->type() == RecordType::kEvent) events_.push_back(tree_.events_.Of(*from));
      if (from->type() == RecordType::kFamily) families_.push_back(tree_.families_.Of(*from));
      if (from->type() == RecordType::kPerson) people_.push_back(tree_.people_.Of(*from));
    }
  }

  void ReadPlace(PlaceId id) {
    Place& place = tree_.places_.Edit(id);
    place = {place.record};
    if (place.record == nullptr) return;
    const auto fields = place.record->as<model::Place>();
    for (const auto link : fields.enclosed_by()) {
      const std::optional<PlaceId> outer = tree_.places_.Find(link.ref());
      if (outer) place.enclosing.push_back({*outer, DateRange::Of(link.date())});
    }
    const auto add = [&](std::string_view name, const DateRange& period) {
      if (!name.empty()) place.names.push_back({name, places::ReadPlaceName(name), period});
    };
    add(fields.name().value().empty() ? fields.title() : fields.name().value(),
        DateRange::Of(fields.name().date()));
    for (const auto name : fields.alternate_names()) add(name.value(), DateRange::Of(name.date()));
  }

  void ReadEvent(EventId id) {
    Event& event = tree_.events_.Edit(id);
    const bool is_new = event.type.data() == nullptr;
    if (!is_new) --tree_.event_types_.at(event.type).events;
    if (event.record == nullptr) return;
    const auto fields = event.record->as<model::Event>();
    auto type = tree_.event_types_.find(fields.type());
    if (type == tree_.event_types_.end()) {
      const auto name = std::make_shared<const std::string>(fields.type());
      type = tree_.event_types_.emplace(*name, Genealogy::EventType{name}).first;
    }
    ++type->second.events;
    const std::optional<PlaceId> place = tree_.places_.Find(fields.place());
    if (!is_new && place != event.place) MarkReferrers(*event.record);
    event = {event.record, type->first, DateRange::Of(fields.date()), place};
    event.anniversary = AnniversaryOf(fields.date(), event.when);
    event.letters = LettersOfAttributes(*event.record);
    event.letters.Add(event.type);
    event.letters.Add(fields.description());
  }

  void ReadFamily(FamilyId id) {
    Family& family = tree_.families_.Edit(id);
    const Family old = std::exchange(family, Family{family.record});
    old.ForEachMember([&](PersonId member) {
      Person& person = tree_.people_.Edit(member);
      EraseIf(person.families, [&](FamilyId own) { return own == id; });
      EraseIf(person.parent_families, [&](const ChildLink& link) { return link.family == id; });
    });
    if (family.record != nullptr) LinkMembers(id, family);
    const auto mark = [&, relinked = old.parents != family.parents ||
                                     old.children != family.children](PersonId member) {
      people_.push_back(member);
      if (relinked) relinked_.insert(member);
    };
    old.ForEachMember(mark);
    family.ForEachMember(mark);
  }

  // People are read after families, so this goes by the record.
  int Maleness(std::optional<PersonId> person) const {
    const Sex sex = person ? SexOf(*tree_[*person].record) : Sex::kUnknown;
    return sex == Sex::kUnknown ? 0 : (sex == Sex::kMale ? 1 : -1);
  }

  void LinkMembers(FamilyId id, Family& family) {
    const auto fields = family.record->as<model::Family>();
    family.parents = {tree_.people_.Find(fields.father()), tree_.people_.Find(fields.mother())};
    const bool swapped = Maleness(family.parents[kFather]) < Maleness(family.parents[kMother]);
    if (swapped) std::swap(family.parents[kFather], family.parents[kMother]);
    for (const std::optional<PersonId> parent : family.parents) {
      if (parent && !absl::c_contains(tree_[*parent].families, id))
        tree_.people_.Edit(*parent).families.push_back(id);
    }
    for (const auto link : fields.children()) {
      const std::optional<PersonId> child = tree_.people_.Find(link.ref());
      if (!child) continue;
      auto& links = tree_.people_.Edit(*child).parent_families;
      if (!links.empty() && links.back().family == id) continue;  // Listed twice.
      links.push_back(
          {id,
           *child,
           {DescentNamed(link.father_relation()), DescentNamed(link.mother_relation())}});
      if (swapped) std::swap(links.back().descent[kFather], links.back().descent[kMother]);
      family.children.push_back(links.back());
    }
    for (const auto link : fields.events()) {
      const std::optional<EventId> event = tree_.events_.Find(link.ref());
      if (event && IsPrincipal(link) && !tree_[*event].IsDenied()) family.events.push_back(*event);
    }
  }

  // Leaves in `people_` those who still exist.
  void ReadPeople(Genealogy::IsStub is_stub) {
    NameIndex::Reader reader(tree_.names_);
    std::vector<NameWord> old_words;
    for (const PersonId id : people_) {
      Person& person = tree_.people_.Edit(id);
      tree_.names_.RemoveBearer(id, person.words);
      absl::c_copy(person.words, std::back_inserter(old_words));
      if (person.record == nullptr) {
        person = {};
        continue;
      }
      person.sex = SexOf(*person.record);
      person.stub = is_stub(*person.record);
      person.words = reader.WordsOf(*person.record);
      person.letters = LettersOfAttributes(*person.record);
      ReadLifeEvents(person);
      for (const EventId event : person.events)
        reader.AddTitles(*tree_[event].record, person.words);
    }
    std::erase_if(people_, [&](PersonId id) { return tree_[id].record == nullptr; });
    for (const PersonId id : people_) {
      Person& person = tree_.people_.Edit(id);
      OrderFamiliesById(person);
      AddHusbandsSurnames(id, person);
      OrderFamiliesAsListed(person);
      tree_.names_.AddBearer(id, person.words);
    }
    tree_.names_.Prune(old_words);
  }

  void ReadLifeEvents(Person& person) const {
    person.events.clear();
    person.attended.clear();
    for (const auto link : person.record->as<model::Person>().events()) {
      const std::optional<EventId> event = tree_.events_.Find(link.ref());
      if (!event || tree_[*event].IsDenied() || absl::c_contains(person.events, *event)) continue;
      if (IsPrincipal(link)) person.events.push_back(*event);
      if (IsAttendant(link)) person.attended.push_back(*event);
    }
    std::tie(person.birth, person.born) = VitalEvent(person, "Birth", &Event::IsBaptism);
    std::tie(person.death, person.died) = VitalEvent(person, "Death", &Event::IsBurial);
  }

  // A dated event counts before an undated one, and one of the `type` before one that stands in.
  std::pair<std::optional<EventId>, DateRange> VitalEvent(const Person& person,
                                                          std::string_view type,
                                                          bool (Event::*stands_in)() const) const {
    // Some trees give a stillbirth to the mother, who has a family or a birth of her own.
    const auto is_own_stillbirth = [&](const Event& event) {
      return event.type == "Stillbirth" && person.families.empty() &&
             absl::c_none_of(person.events, [&](EventId other) {
               return tree_[other].type == "Birth" &&
                      SurelyAfter(tree_[other].when, event.when) > 0;
             });
    };
    const auto is_it = [&](EventId id) {
      return tree_[id].type == type || is_own_stillbirth(tree_[id]);
    };
    const auto rank = [&](EventId id) {
      if (!is_it(id) && !(tree_[id].*stands_in)()) return 0;
      return (is_it(id) ? 2 : 1) + (tree_[id].when.known() ? 2 : 0);
    };
    const auto best = std::ranges::max_element(person.events, {}, rank);
    if (best == person.events.end() || rank(*best) == 0) return {};
    DateRange when = tree_[*best].when;
    if (!is_it(*best)) when.earliest = kDawnOfTime;  // A baptism may come years later.
    return {*best, when};
  }

  void OrderFamiliesById(Person& person) const {
    const auto precedes = [&](FamilyId a, FamilyId b) { return tree_.families_.Precedes(a, b); };
    std::ranges::sort(person.families, precedes);
    std::ranges::sort(person.parent_families, precedes, &ChildLink::family);
  }

  // Families that the person's own record does not list come last.
  void OrderFamiliesAsListed(Person& person) const {
    const auto fields = person.record->as<model::Person>();
    const auto position = [&](model::Handles<model::Packed> listed, FamilyId family) {
      return std::distance(listed.begin(),
                           std::find(listed.begin(), listed.end(), tree_[family].record->handle()));
    };
    if (person.parent_families.size() > 1) {
      std::ranges::stable_sort(person.parent_families, {}, [&](const ChildLink& link) {
        return position(fields.parent_families(), link.family);
      });
    }
    if (person.families.size() > 1)
      std::ranges::stable_sort(person.families, {}, std::bind_front(position, fields.families()));
  }

  void AddHusbandsSurnames(PersonId id, Person& wife) const {
    for (const FamilyId family : wife.families) {
      const std::optional<PersonId> husband = tree_[family].parents[kFather];
      if (!husband || husband == id || wife.stub || tree_[*husband].sex == Sex::kFemale) continue;
      for (const NameWord& name : tree_[*husband].words) {
        if (name.IsPrimary(names::Role::kSurname))
          wife.words.push_back({name.word, name.written, NameWord::Origin::kHusband, name.role});
      }
    }
  }

  // A loop that has formed or broken lies among the ancestors of those whose links have changed.
  void MarkLoops() {
    const auto ancestry = Reachable<PersonId>(relinked_, [&](PersonId person, const auto& reach) {
      for (const ChildLink& link : tree_[person].parent_families) {
        for (const std::optional<PersonId> parent : tree_[link.family].parents) {
          if (parent) reach(*parent);
        }
      }
    });
    absl::flat_hash_map<PersonId, PersonId> loops;
    for (const std::vector<PersonId>& loop : ancestry.Loops()) {
      const PersonId first = std::ranges::min(
          loop, {}, [&](PersonId member) { return tree_[member].record->handle(); });
      for (const PersonId member : loop) loops[member] = first;
    }
    for (const PersonId person : ancestry.nodes) {
      const auto loop = loops.contains(person) ? std::optional(loops[person]) : std::nullopt;
      if (tree_[person].loop == loop) continue;
      tree_.people_.Edit(person).loop = loop;
      relinked_.insert(person);
    }
  }

  Genealogy& tree_;
  const bool first_build_;
  std::vector<PlaceId> places_;
  std::vector<EventId> events_;
  std::vector<FamilyId> families_;
  std::vector<PersonId> people_;
  absl::flat_hash_set<PersonId> relinked_;
};

Genealogy::Delta Genealogy::Update(const Snapshot& records, const Changes& changes,
                                   IsStub is_stub) {
  records_ = &records;
  return GenealogyUpdate(*this, changes).Run(is_stub);
}

}  // namespace gramps_mcp::tree_service
