#pragma once

#include <map>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "tree-service/graph/node_table.h"
#include "tree-service/graph/nodes.h"

namespace gramps_mcp::tree_service {

// A snapshot's people, families, events and places as a graph: `tree[person].families`. The
// snapshot must outlive it. Copies share their storage, so the next version is a copy that is then
// updated.
class Genealogy {
 public:
  // The people whom an update has touched, without those whom it has deleted.
  struct Delta {
    std::vector<PersonId> reread;  // Something in their node or their families may differ.
    absl::flat_hash_set<PersonId>
        relinked;  // Their parents, partners, siblings or children differ.
  };

  struct Parent {
    std::optional<PersonId> person;
    Descent descent = Descent::kUnknown;
  };

  using IsStub = absl::FunctionRef<bool(const Record& person)>;

  // Turns this copy of the last version, which must still live, into the graph of `records`. The
  // time depends on the changes alone, except that a changed family link also walks the ancestors.
  Delta Update(const Snapshot& records, const Changes& changes, IsStub is_stub);

  const Snapshot& records() const { return *records_; }
  const NodeTable<PersonId, Person>& people() const { return people_; }
  const NodeTable<FamilyId, Family>& families() const { return families_; }
  const NodeTable<EventId, Event>& events() const { return events_; }
  const NodeTable<PlaceId, Place>& places() const { return places_; }
  const NameIndex& names() const { return names_; }
  auto event_types() const { return std::views::keys(event_types_); }  // Those in use, sorted.

  const Person& operator[](PersonId id) const { return people_[id]; }
  const Family& operator[](FamilyId id) const { return families_[id]; }
  const Event& operator[](EventId id) const { return events_[id]; }
  const Place& operator[](PlaceId id) const { return places_[id]; }

  // The father or mother whom a pedigree shows: one by birth before any other.
  Parent ParentOf(PersonId person, Side side) const;

  // What a parent is by their sex, which for two of one sex is not their place in the family.
  Side RoleOf(const Family& family, Side side) const;

  // What the two partners of a family are to each other, by all the families that they share.
  enum class Bond { kPartners, kMarried, kFormerPartners, kDivorced };
  Bond BondOf(FamilyId family) const;

  // The events of a person and of the families in which they are a partner.
  absl::InlinedVector<EventId, 8> LifeEvents(PersonId person) const;

  size_t Bytes() const;  // An estimate.

 private:
  friend class GenealogyUpdate;

  struct EventType {
    std::shared_ptr<const std::string> name;  // What its key and its events point to.
    int events = 0;
  };

  const Snapshot* records_ = nullptr;
  NodeTable<PersonId, Person> people_;
  NodeTable<FamilyId, Family> families_;
  NodeTable<EventId, Event> events_;
  NodeTable<PlaceId, Place> places_;
  NameIndex names_;
  std::map<std::string_view, EventType> event_types_;
};

}  // namespace gramps_mcp::tree_service
