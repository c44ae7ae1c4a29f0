// What a genealogy knows of each person, family, event and place. A link that leads nowhere is left
// out, and where a person and a family disagree about a link, the family counts.
#pragma once

#include <optional>

#include "absl/container/inlined_vector.h"
#include "tree-service/graph/date_range.h"
#include "tree-service/graph/letter_pairs.h"
#include "tree-service/graph/name_index.h"
#include "tree-service/places/place_name.h"

namespace gramps_mcp::tree_service {

enum class Sex { kFemale, kMale, kUnknown };

// How a child is linked to one parent. Kinship is sought in this order.
enum class Descent : uint8_t { kBirth, kUnknown, kAdoption, kFostering, kStep, kOther };

// The places of a family's two parents, by which arrays are indexed. Where a record has a woman as
// the father or a man as the mother, the two change places if that fits better.
enum Side { kFather, kMother };
inline constexpr std::array kSides = {kFather, kMother};

struct ChildLink {
  friend bool operator==(const ChildLink&, const ChildLink&) = default;

  FamilyId family;
  PersonId child;
  std::array<Descent, 2> descent;  // By `Side`.
};

struct Person {
  const Record* record = nullptr;
  Sex sex = Sex::kUnknown;
  bool stub = false;             // Living, and hidden.
  std::optional<EventId> birth;  // Or a stillbirth, or failing a dated one a baptism.
  std::optional<EventId> death;  // Or a stillbirth, or failing a dated one a burial.
  DateRange born;
  DateRange died;
  // For somebody who is their own ancestor: one member of the loop, the same for all of them.
  std::optional<PersonId> loop;
  std::vector<NameWord> words;
  LetterPairs letters;                     // Of their attributes.
  absl::InlinedVector<EventId, 4> events;  // Those in which they are the principal.
  std::vector<EventId> attended;           // Those at which they were present, as a witness is.
  absl::InlinedVector<ChildLink, 1> parent_families;  // The main one first.
  absl::InlinedVector<FamilyId, 2> families;
};

struct Family {
  Side SideOf(PersonId parent) const { return parents[kFather] == parent ? kFather : kMother; }
  std::optional<PersonId> PartnerOf(PersonId parent) const { return parents[1 - SideOf(parent)]; }

  // Calls `visit` with each parent and each child.
  template <typename Visit>
  void ForEachMember(const Visit& visit) const {
    for (const std::optional<PersonId> parent : parents) {
      if (parent) visit(*parent);
    }
    for (const ChildLink& link : children) visit(link.child);
  }

  const Record* record = nullptr;
  std::array<std::optional<PersonId>, 2> parents;  // By `Side`.
  std::vector<ChildLink> children;
  absl::InlinedVector<EventId, 2> events;
};

struct Event {
  bool IsBaptism() const { return type == "Baptism" || type == "Christening"; }
  bool IsBurial() const { return type == "Burial" || type == "Cremation"; }
  bool IsEmpty() const;  // Whether it says nothing but its type.
  // Whether it says that it did not happen, as GEDCOM's `DIV N` does. Nobody then has it.
  bool IsDenied() const;

  const Record* record = nullptr;
  std::string_view type;  // One of `Genealogy::event_types()`.
  DateRange when;
  std::optional<PlaceId> place;
  std::optional<DayOfYear> anniversary;
  LetterPairs letters;  // Of its type, description and attributes.
};

struct Place {
  struct Name {
    std::string_view written;
    std::vector<places::PlacePart> parts;
    DateRange period;
  };
  struct Enclosure {
    PlaceId place;
    DateRange period;
  };

  // The name that it had at the time, or else its main one. Null if it has none.
  const Name* NameAt(const DateRange& when) const;

  // The places that enclosed it at the time, or all if none is known to have.
  absl::InlinedVector<PlaceId, 2> EnclosingAt(const DateRange& when) const;

  const Record* record = nullptr;
  std::vector<Name> names;  // The main one first.
  absl::InlinedVector<Enclosure, 1> enclosing;
};

// Whether an event reference makes its holder the one to whom the event happened.
bool IsPrincipal(model::EventRef<model::Packed> link);

}  // namespace gramps_mcp::tree_service
