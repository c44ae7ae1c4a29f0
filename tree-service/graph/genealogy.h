#pragma once

#include <deque>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "tree-service/graph/date_range.h"
#include "tree-service/graph/spelling.h"
#include "tree-service/snapshot/snapshot.h"

namespace gramps_mcp::tree_service {

// In place of the number of a person, family, event or place.
inline constexpr int kNone = -1;

// A snapshot's people, families, events and places as a graph, numbered in the order of their ids.
// Where a person and a family disagree about a link, the family counts. It never changes, and the
// snapshot must outlive it.
class Genealogy {
 public:
  enum class Sex { kFemale, kMale, kUnknown };

  // How a child is linked to one parent. Kinship is sought in this order.
  enum class Descent : uint8_t { kBirth, kUnknown, kAdoption, kFostering, kStep, kOther };

  struct Word {
    Spelling spelling;
    int number;                // In `words()`.
    std::vector<int> bearers;  // The people who have it in any name.
  };
  struct NameWord {
    enum class Origin : uint8_t { kName, kNickname, kOtherName, kHusband };

    const Word* word;
    std::string_view written;
    Origin origin;
    bool surname;
  };
  struct ChildLink {
    int family;
    int child;
    std::array<Descent, 2> descent;  // From the father, and from the mother.
  };
  struct Person {
    const Record* record;
    Sex sex = Sex::kUnknown;
    bool stub = false;  // Living, and hidden.
    int birth = kNone;  // The event, or failing a dated one a baptism.
    int death = kNone;  // The event, or failing a dated one a burial.
    DateRange born;
    DateRange died;
    int loop = kNone;  // In `loops()`, for one who is their own ancestor.
    std::vector<NameWord> words;
    absl::InlinedVector<int, 4> events;                 // Those in which they are the principal.
    absl::InlinedVector<ChildLink, 1> parent_families;  // The main one first.
    absl::InlinedVector<int, 2> families;
  };
  struct Family {
    int PartnerOf(int person) const { return parents[parents[0] == person ? 1 : 0]; }

    const Record* record;
    std::array<int, 2> parents;  // The father and the mother.
    std::vector<ChildLink> children;
    absl::InlinedVector<int, 2> events;
  };
  struct Event {
    bool IsBaptism() const { return type == "Baptism" || type == "Christening"; }
    bool IsBurial() const { return type == "Burial" || type == "Cremation"; }
    bool IsEmpty() const;  // Whether it says nothing but its type.

    const Record* record;
    std::string_view type;  // One of `event_types()`.
    DateRange when;
    int place;
  };

  Genealogy(const Snapshot& records, absl::FunctionRef<bool(const Record&)> is_stub);
  explicit Genealogy(const Snapshot& records)
      : Genealogy(records, [](const Record& /*person*/) { return false; }) {}
  Genealogy(const Genealogy&) = delete;
  Genealogy& operator=(const Genealogy&) = delete;

  const Snapshot& records() const { return records_; }
  const std::vector<Person>& people() const { return people_; }
  const std::vector<Family>& families() const { return families_; }
  const std::vector<Event>& events() const { return events_; }
  const std::vector<const Record*>& places() const { return places_; }
  const std::vector<std::vector<int>>& enclosing() const { return enclosing_; }  // By place.
  // By place: each of its names as `PlainWords`, joined by spaces. The main one is first.
  const std::vector<std::vector<std::string>>& place_names() const { return place_names_; }
  const std::vector<std::vector<int>>& enclosed() const { return enclosed_; }  // By place.
  const std::set<std::string, std::less<>>& event_types() const { return event_types_; }
  const std::deque<Word>& words() const { return words_; }
  const std::vector<std::vector<int>>& loops() const { return loops_; }

  // `type` is one of the four that are numbered.
  int NumberOf(model::RecordType type, std::string_view handle) const;
  int NumberOf(const Record& record) const { return NumberOf(record.type(), record.handle()); }

  // The father (side 0) or mother (1) whom a pedigree shows: one by birth before any other.
  struct Parent {
    int person = kNone;
    Descent descent = Descent::kUnknown;
  };
  Parent ParentOf(int person, int side) const;

  // The events of a person and of the families in which they are a partner.
  absl::InlinedVector<int, 8> LifeEvents(int person) const;

  size_t Bytes() const;

 private:
  using WordsByPiece = absl::flat_hash_map<std::string_view, std::vector<Word*>>;

  std::vector<const Record*> Number(model::RecordType type);
  void ReadPlace(const Record& place);
  void ReadEvents(Person& person) const;
  void ReadFamily(const Record& record);
  void OrderFamilies(Person& person) const;
  void ReadNames(Person& person, WordsByPiece& known);
  void AddWords(Person& person, std::string_view text, NameWord::Origin origin, bool surname,
                WordsByPiece& known);
  void AddHusbandsNames();
  void MarkLoops();

  const Snapshot& records_;
  std::array<absl::flat_hash_map<std::string_view, int>, 4> numbers_;
  std::vector<Person> people_;
  std::vector<Family> families_;
  std::vector<Event> events_;
  std::vector<const Record*> places_;
  std::vector<std::vector<int>> enclosing_;
  std::vector<std::vector<std::string>> place_names_;
  std::vector<std::vector<int>> enclosed_;
  std::set<std::string, std::less<>> event_types_;
  std::deque<Word> words_;
  absl::flat_hash_map<std::string, Word*> words_by_text_;
  std::vector<std::vector<int>> loops_;
};

using Descent = Genealogy::Descent;
using Sex = Genealogy::Sex;

// Whether an event reference makes its holder the one to whom the event happened.
bool IsPrincipal(model::Packed event_ref);

}  // namespace gramps_mcp::tree_service
