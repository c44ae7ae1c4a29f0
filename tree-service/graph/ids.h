// Ids of the things in a genealogy, and tables by id.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "tree-service/snapshot/shared_map.h"

namespace gramps_mcp::tree_service {

// An id names the same thing in every version that is derived from a view. It means nothing in
// another view, or in one that is made afresh. Ids have no order, because which slot a thing got
// depends on the edits that the process has seen, and no answer may depend on that.
template <typename Kind>
struct Id {
  friend bool operator==(Id, Id) = default;
  template <typename State>
  friend State AbslHashValue(State state, Id id) {
    return State::combine(std::move(state), id.slot);
  }

  uint32_t slot = 0;
};

using PersonId = Id<struct PersonKind>;
using FamilyId = Id<struct FamilyKind>;
using EventId = Id<struct EventKind>;
using PlaceId = Id<struct PlaceKind>;
using WordId = Id<struct WordKind>;

// A value for each id, for the length of one call.
template <typename Key, typename Value>
class IdVector {
 public:
  IdVector() = default;
  explicit IdVector(size_t slots) : values_(slots) {}

  bool empty() const { return values_.empty(); }
  decltype(auto) operator[](Key id) { return values_[id.slot]; }
  decltype(auto) operator[](Key id) const { return values_[id.slot]; }

 private:
  std::vector<Value> values_;
};

// A value for each id, in chunks that the table's copies share until one of them changes it.
template <typename Key, typename Value>
class IdTable {
 public:
  size_t slots() const { return slots_; }
  const Value& operator[](Key id) const {
    return (*chunks_[id.slot / kChunkSize])[id.slot % kChunkSize];
  }

  // Grows the table as needed.
  Value& Edit(Key id) {
    slots_ = std::max(slots_, id.slot + 1);
    while (chunks_.size() * kChunkSize < slots_) Unshared(chunks_.emplace_back());
    return Unshared(chunks_[id.slot / kChunkSize])[id.slot % kChunkSize];
  }

  Key Append() {
    const Key id{slots_};
    Edit(id);
    return id;
  }

 private:
  static constexpr size_t kChunkSize = 64;

  std::vector<std::shared_ptr<std::array<Value, kChunkSize>>> chunks_;
  uint32_t slots_ = 0;
};

}  // namespace gramps_mcp::tree_service
