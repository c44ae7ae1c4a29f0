#pragma once

#include <array>
#include <map>
#include <memory>
#include <vector>

#include "common/base/mutex.h"
#include "tree-service/snapshot/record.h"
#include "tree-service/snapshot/shared_list.h"
#include "tree-service/snapshot/sorting.h"

namespace gramps_mcp::tree_service {

// What a snapshot must know about its backend.
struct Dialect {
  Collation collation;
  bool english = false;  // Whether it answers in English when no locale is named.
  // Before 3.24 the order of several ways to one ancestor is irregular.
  bool orders_all_kinships = false;
};

// A record that differs between two snapshots. It is null on the side that lacks it.
struct Change {
  const Record* before;
  const Record* after;
};
using Changes = std::vector<Change>;

// A whole tree at one moment. What it holds never changes, so it is safe for concurrent use, and
// what it returns lives as long as it does.
class Snapshot {
 public:
  using Order = SharedList<const Record*>;
  // A null record stands for one that is gone.
  using Edits = std::map<model::RecordKey, SharedRecord>;

  // No two `records` may have the same type and handle.
  Snapshot(std::vector<SharedRecord> records, Dialect dialect);

  // This tree after `edits`. The two share all else, so only the edits take time.
  Snapshot(const Snapshot& before, const Edits& edits);

  const Dialect& dialect() const { return dialect_; }
  const Collation& collation() const { return dialect_.collation; }
  size_t bytes() const { return bytes_; }

  // How it differs from `before`, by type and handle. `before` must outlive the result, and null
  // stands for an empty tree. For a snapshot that was derived from it, only the edits take time.
  Changes ChangesSince(const Snapshot* before) const;

  // By handle.
  const SharedList<SharedRecord>& All(model::RecordType type) const {
    return TableOf(type).by_handle;
  }

  const Order& ById(model::RecordType type) const { return TableOf(type).by_id; }

  // Null if there is none.
  const SharedRecord& Find(model::RecordType type, std::string_view handle) const;
  model::Packed FieldsOf(model::RecordType type, std::string_view handle) const;

  // The fields of a record, which are all empty if there is none: `Get<Source>(handle).title()`.
  template <template <typename> class Kind>
  Kind<model::Packed> Get(std::string_view handle) const {
    return {FieldsOf(Kind<model::Packed>::kType, handle)};
  }

  // Gramps does not keep ids unique.
  std::vector<const Record*> WithId(model::RecordType type, std::string_view id) const;

  // The records that refer to a handle, by type and then by their own handle.
  std::vector<const Record*> Referrers(std::string_view handle) const;
  bool AnyReferrer(std::string_view handle, absl::FunctionRef<bool(const Record&)> test) const;

  // Ties go by handle. An order is made when first asked for, and then kept up through edits.
  std::shared_ptr<const Order> InOrder(const Sorting& sorting) const;

  // So that the first list of each type need not wait for its order.
  void MakeUsualOrders() const;

 private:
  struct Table {
    SharedList<SharedRecord> by_handle;  // Keeps alive what the other lists point to.
    Order by_id;
  };
  struct Link {
    auto Rank() const { return std::tuple(target, from->type(), from->handle()); }

    std::string_view target;
    const Record* from;
  };
  using KeptOrder = std::pair<Sorting, std::shared_ptr<const Order>>;

  const Table& TableOf(model::RecordType type) const { return tables_[static_cast<size_t>(type)]; }
  Table& TableOf(model::RecordType type) { return tables_[static_cast<size_t>(type)]; }
  size_t PositionOf(model::RecordType type, std::string_view handle) const;
  size_t PositionIn(const Order& order, const Sorting& sorting, const Record& record) const;
  void Remove(const Record& record);
  void Add(const SharedRecord& record);
  std::shared_ptr<const Order> Reordered(const KeptOrder& kept, const Snapshot& before,
                                         const Edits& edits) const;
  std::vector<KeptOrder> KeptOrders() const;

  const Dialect dialect_;
  std::array<Table, model::kRecordTypes.size()> tables_;
  SharedList<Link> links_;
  size_t bytes_ = 0;
  mutable Mutex mutex_;
  mutable std::vector<KeptOrder> orders_ ABSL_GUARDED_BY(mutex_);  // The last used last.
};

}  // namespace gramps_mcp::tree_service
