#include "tree-service/graph/genealogy.h"

#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"
#include "tree-service/graph/loops.h"

namespace gramps_mcp::tree_service {
namespace {

using Origin = Genealogy::NameWord::Origin;

Descent DescentNamed(std::string_view relation) {
  if (relation == "Birth") return Descent::kBirth;
  if (relation == "Adopted") return Descent::kAdoption;
  if (relation == "Foster") return Descent::kFostering;
  if (relation == "Stepchild") return Descent::kStep;
  // A custom name may mean anything, "Biological" included.
  return relation == "Sponsored" || relation == "None" ? Descent::kOther : Descent::kUnknown;
}

// What people write where they know no name.
bool IsPlaceholder(std::string_view word) {
  constexpr std::string_view kPlaceholders[] = {"unknown", "unk", "nn", "private", "living"};
  return absl::c_contains(kPlaceholders, word);
}

int PositionIn(model::Packed handles, std::string_view handle) {
  int position = 0;
  for (const model::Packed item : handles) {
    if (item.text() == handle) break;
    ++position;
  }
  return position;
}

}  // namespace

bool IsPrincipal(model::Packed event_ref) {
  const std::string_view role = event_ref["role"].text();
  return role == "Primary" || role == "Family" || role == "Bride" || role == "Groom";
}

bool Genealogy::Event::IsEmpty() const {
  const model::Packed date = (*record)["date"];
  const auto blank = [&](const char* field) { return (*record)[field].IsBlank(); };
  return !when.known() && date["text"].IsBlank() && date["dateval"].Item(1).integer() == 0 &&
         absl::c_all_of(std::array{"place", "description", "citation_list", "note_list",
                                   "media_list", "attribute_list"},
                        blank);
}

Genealogy::Genealogy(const Snapshot& records, absl::FunctionRef<bool(const Record&)> is_stub)
    : records_(records), places_(Number(model::RecordType::kPlace)) {
  enclosed_.resize(places_.size());
  for (const Record* place : places_) ReadPlace(*place);
  events_.reserve(records.All(model::RecordType::kEvent).size());
  for (const Record* event : Number(model::RecordType::kEvent)) {
    events_.push_back({event, *event_types_.insert(std::string((*event)["type"].text())).first,
                       DateRange::Of((*event)["date"]),
                       NumberOf(model::RecordType::kPlace, (*event)["place"].text())});
  }
  WordsByPiece known;
  people_.reserve(records.All(model::RecordType::kPerson).size());
  for (const Record* record : Number(model::RecordType::kPerson)) {
    const auto sex = static_cast<Sex>(std::clamp<int64_t>((*record)["gender"].integer(), 0, 2));
    Person& person = people_.emplace_back(Person{record, sex, is_stub(*record)});
    ReadEvents(person);
    ReadNames(person, known);
  }
  families_.reserve(records.All(model::RecordType::kFamily).size());
  for (const Record* family : Number(model::RecordType::kFamily)) ReadFamily(*family);
  for (Person& person : people_) OrderFamilies(person);
  AddHusbandsNames();
  for (int number = 0; number < std::ssize(people_); ++number) {
    for (const NameWord& name : people_[number].words)
      words_[name.word->number].bearers.push_back(number);
  }
  MarkLoops();
}

std::vector<const Record*> Genealogy::Number(model::RecordType type) {
  std::vector<const Record*> all;
  auto& numbers = numbers_[static_cast<size_t>(type)];
  numbers.reserve(records_.All(type).size());
  for (const Record* record : records_.ById(type).items()) {
    numbers.emplace(record->handle(), static_cast<int>(all.size()));
    all.push_back(record);
  }
  return all;
}

int Genealogy::NumberOf(model::RecordType type, std::string_view handle) const {
  const auto& numbers = numbers_.at(static_cast<size_t>(type));
  const auto found = numbers.find(handle);
  return found == numbers.end() ? kNone : found->second;
}

void Genealogy::ReadPlace(const Record& place) {
  std::vector<int>& enclosing = enclosing_.emplace_back();
  for (const model::Packed link : place["placeref_list"]) {
    const int outer = NumberOf(model::RecordType::kPlace, link["ref"].text());
    if (outer == kNone) continue;
    enclosing.push_back(outer);
    enclosed_[outer].push_back(static_cast<int>(enclosing_.size()) - 1);
  }
  std::vector<std::string>& names = place_names_.emplace_back();
  const auto add = [&](model::Packed name) {
    if (!name.text().empty()) names.push_back(absl::StrJoin(PlainWords(name.text()), " "));
  };
  add(place["name"]["value"]);
  for (const model::Packed name : place["alt_names"]) add(name["value"]);
  if (names.empty()) add(place["title"]);
}

void Genealogy::ReadEvents(Person& person) const {
  for (const model::Packed link : (*person.record)["event_ref_list"]) {
    const int event = NumberOf(model::RecordType::kEvent, link["ref"].text());
    if (event != kNone && IsPrincipal(link) && !absl::c_contains(person.events, event))
      person.events.push_back(event);
  }
  const auto choose = [&](std::string_view type, bool (Event::*stands_in)() const, int& chosen) {
    const auto rank = [&](int number) {
      const Event& event = events_[number];
      if (event.type != type && !(event.*stands_in)()) return 0;
      return (event.type == type ? 2 : 1) + (event.when.known() ? 2 : 0);
    };
    const auto best = std::ranges::max_element(person.events, {}, rank);
    if (best == person.events.end() || rank(*best) == 0) return DateRange();
    DateRange when = events_[chosen = *best].when;
    if (events_[chosen].type != type) when.earliest = kDawnOfTime;  // It may have been long after.
    return when;
  };
  person.born = choose("Birth", &Event::IsBaptism, person.birth);
  person.died = choose("Death", &Event::IsBurial, person.death);
}

void Genealogy::ReadFamily(const Record& record) {
  const int number = static_cast<int>(families_.size());
  Family& family = families_.emplace_back(
      Family{&record,
             {NumberOf(model::RecordType::kPerson, record["father_handle"].text()),
              NumberOf(model::RecordType::kPerson, record["mother_handle"].text())}});
  for (const int parent : family.parents) {
    if (parent != kNone && !absl::c_contains(people_[parent].families, number))
      people_[parent].families.push_back(number);
  }
  for (const model::Packed link : record["child_ref_list"]) {
    const int child = NumberOf(model::RecordType::kPerson, link["ref"].text());
    if (child == kNone) continue;
    auto& parent_families = people_[child].parent_families;
    if (!parent_families.empty() && parent_families.back().family == number) continue;
    parent_families.push_back(
        {number, child, {DescentNamed(link["frel"].text()), DescentNamed(link["mrel"].text())}});
    family.children.push_back(parent_families.back());
  }
  for (const model::Packed link : record["event_ref_list"]) {
    const int event = NumberOf(model::RecordType::kEvent, link["ref"].text());
    if (event != kNone && IsPrincipal(link)) family.events.push_back(event);
  }
}

void Genealogy::OrderFamilies(Person& person) const {
  const auto position = [&](const char* list, int family) {
    return PositionIn((*person.record)[list], families_[family].record->handle());
  };
  if (person.parent_families.size() > 1) {
    std::ranges::stable_sort(person.parent_families, {}, [&](const ChildLink& home) {
      return position("parent_family_list", home.family);
    });
  }
  if (person.families.size() > 1) {
    std::ranges::stable_sort(person.families, {}, std::bind_front(position, "family_list"));
  }
}

void Genealogy::ReadNames(Person& person, WordsByPiece& known) {
  const auto read = [&](model::Packed name, Origin origin) {
    AddWords(person, name["first_name"].text(), origin, /*surname=*/false, known);
    // The main surname comes first, wherever it stands among a patronymic and others.
    for (const bool main : {true, false}) {
      for (const model::Packed surname : name["surname_list"]) {
        if ((surname["primary"].integer() != 0) != main) continue;
        AddWords(person, surname["surname"].text(), origin, /*surname=*/true, known);
        AddWords(person, surname["prefix"].text(), Origin::kOtherName, /*surname=*/true, known);
      }
    }
    for (const char* part : {"nick", "call", "famnick"})
      AddWords(person, name[part].text(), Origin::kNickname, /*surname=*/false, known);
    for (const char* part : {"suffix", "title"})
      AddWords(person, name[part].text(), Origin::kOtherName, /*surname=*/false, known);
  };
  read((*person.record)["primary_name"], Origin::kName);
  for (const model::Packed name : (*person.record)["alternate_names"])
    read(name, Origin::kOtherName);
  for (const model::Packed attribute : (*person.record)["attribute_list"]) {
    if (attribute["type"].text() != "Nickname") continue;
    AddWords(person, attribute["value"].text(), Origin::kNickname, /*surname=*/false, known);
  }
}

void Genealogy::AddWords(Person& person, std::string_view text, Origin origin, bool surname,
                         WordsByPiece& known) {
  if (text.empty()) return;
  for (const std::string_view piece : absl::StrSplit(text, ' ', absl::SkipEmpty())) {
    const auto [entry, fresh] = known.try_emplace(piece);
    for (std::string& plain : fresh ? PlainWords(piece) : std::vector<std::string>()) {
      if (IsPlaceholder(plain)) continue;
      Word*& word = words_by_text_[plain];
      if (word == nullptr) {
        word =
            &words_.emplace_back(Word{Spelling(std::move(plain)), static_cast<int>(words_.size())});
      }
      entry->second.push_back(word);
    }
    for (const Word* word : entry->second) person.words.push_back({word, piece, origin, surname});
  }
}

void Genealogy::AddHusbandsNames() {
  for (const Family& family : families_) {
    const auto [husband, wife] = family.parents;
    if (husband == kNone || wife == kNone || husband == wife || people_[wife].stub) continue;
    for (const NameWord& name : people_[husband].words) {
      if (name.origin != Origin::kName || !name.surname) continue;
      people_[wife].words.push_back({name.word, name.written, Origin::kHusband, true});
    }
  }
}

void Genealogy::MarkLoops() {
  std::vector<std::vector<int>> parents(people_.size());
  for (const Family& family : families_) {
    for (const ChildLink& link : family.children) {
      for (const int parent : family.parents) {
        if (parent != kNone) parents[link.child].push_back(parent);
      }
    }
  }
  loops_ = FindLoops(parents);
  for (int loop = 0; loop < std::ssize(loops_); ++loop) {
    for (const int member : loops_[loop]) people_[member].loop = loop;
  }
}

Genealogy::Parent Genealogy::ParentOf(int person, int side) const {
  Parent best;
  for (const ChildLink& home : people_[person].parent_families) {
    const int parent = families_[home.family].parents[side];
    if (parent != kNone && (best.person == kNone || home.descent[side] < best.descent))
      best = {parent, home.descent[side]};
  }
  return best;
}

absl::InlinedVector<int, 8> Genealogy::LifeEvents(int person) const {
  const Person& whose = people_[person];
  absl::InlinedVector<int, 8> all(whose.events.begin(), whose.events.end());
  for (const int family : whose.families) {
    for (const int event : families_[family].events) {
      if (!absl::c_contains(whose.events, event)) all.push_back(event);
    }
  }
  return all;
}

size_t Genealogy::Bytes() const {
  constexpr size_t kPerNumber = 40, kPerWord = sizeof(Word) + 60;
  size_t bytes = kPerWord * words_.size() + (kPerNumber + sizeof(Event)) * events_.size() +
                 (kPerNumber + 160) * places_.size();
  for (const Person& person : people_) {
    bytes += kPerNumber + sizeof(Person) +
             (sizeof(NameWord) + sizeof(int)) * person.words.capacity() + sizeof(ChildLink);
  }
  return bytes + (kPerNumber + sizeof(Family)) * families_.size();
}

}  // namespace gramps_mcp::tree_service
