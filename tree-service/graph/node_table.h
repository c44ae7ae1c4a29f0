#pragma once

#include <optional>

#include "tree-service/graph/ids.h"
#include "tree-service/snapshot/snapshot.h"
#include "tree-service/snapshot/sort_by_text.h"

namespace gramps_mcp::tree_service {

// The records of one type, each with a stable id and a `Node`, whose member `record` points to it.
// Copies share their storage.
template <typename Key, typename Node>
class NodeTable {
 public:
  const Node& operator[](Key id) const { return nodes_[id]; }
  Node& Edit(Key id) { return nodes_.Edit(id); }

  size_t size() const { return ordered_.size(); }
  size_t slots() const { return nodes_.slots(); }

  // In the order of their Gramps ids.
  auto ids() const { return ordered_.items(); }
  bool Precedes(Key a, Key b) const { return RankOf(a) < RankOf(b); }

  std::optional<Key> Find(std::string_view handle) const {
    const Key* id = by_handle_.Find(handle);
    return id == nullptr ? std::nullopt : std::optional(*id);
  }

  // `record` must be in the table.
  Key Of(const Record& record) const { return *by_handle_.Find(record.handle()); }

  // Follows the changes to records of this `type`, and returns their ids. A deleted record's node
  // gets a null `record`. The rest of each node is for the caller to bring up to date.
  std::vector<Key> Follow(const Changes& changes, model::RecordType type) {
    std::vector<Key> changed;
    std::vector<const Record*> added;
    for (const auto& [before, after] : changes) {
      if ((before != nullptr ? before : after)->type() != type) continue;
      if (before == nullptr) {
        added.push_back(after);
        continue;
      }
      const Key id = changed.emplace_back(Of(*before));
      ordered_.Erase(PositionOf(id));
      by_handle_.Erase(before->handle());
      Edit(id).record = after;
      if (after == nullptr) continue;
      by_handle_.Set(after->handle(), id);
      ordered_.Insert(PositionOf(id), id);
    }
    // With slots in the order of the ids, a walk through the whole table reads memory in order.
    // Changes come by handle, which settles ties.
    SortByText(added, &Record::id);
    const bool was_empty = ordered_.size() == 0;
    const size_t first_added = changed.size();
    for (const Record* record : added) {
      const Key id = changed.emplace_back(nodes_.Append());
      Edit(id).record = record;
      by_handle_.Set(record->handle(), id);
      if (!was_empty) ordered_.Insert(PositionOf(id), id);
    }
    if (was_empty) ordered_ = SharedList(std::vector(changed.begin() + first_added, changed.end()));
    return changed;
  }

 private:
  auto RankOf(Key id) const { return nodes_[id].record->IdRank(); }
  size_t PositionOf(Key id) const {
    return ordered_.PartitionPoint([&](Key other) { return Precedes(other, id); });
  }

  IdTable<Key, Node> nodes_;
  SharedMap<std::string_view, Key> by_handle_;
  SharedList<Key> ordered_;
};

}  // namespace gramps_mcp::tree_service
