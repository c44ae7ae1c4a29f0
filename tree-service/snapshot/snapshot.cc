#include "tree-service/snapshot/snapshot.h"

#include <set>
#include <thread>

#include "tree-service/snapshot/sort_by_text.h"

namespace gramps_mcp::tree_service {
namespace {

constexpr size_t kMaxKeptOrders = 24;

// Where an item of this rank is, or belongs, in a list that is sorted by `rank_of`.
template <typename T, typename Rank, typename RankOf>
size_t PositionOfRank(const SharedList<T>& list, const Rank& rank, RankOf rank_of) {
  return list.PartitionPoint([&](const T& item) { return std::invoke(rank_of, item) < rank; });
}

}  // namespace

Snapshot::Snapshot(std::vector<SharedRecord> records, Dialect dialect)
    : dialect_(std::move(dialect)) {
  std::array<std::vector<SharedRecord>, model::kRecordTypes.size()> by_type;
  for (SharedRecord& record : records) {
    bytes_ += record->Bytes();
    by_type[static_cast<size_t>(record->type())].push_back(std::move(record));
  }
  for (size_t type = 0; type < by_type.size(); ++type) {
    SortByText(by_type[type], &Record::handle);
    tables_[type].by_handle = SharedList(std::move(by_type[type]));
  }
  // Both sorts below are stable, so their ties stay in the order of type and handle.
  const std::jthread ordering_by_id([this] {
    for (Table& table : tables_) {
      std::vector<const Record*> by_id;
      for (const SharedRecord& record : table.by_handle.items()) by_id.push_back(record.get());
      SortByText(by_id, &Record::id);
      table.by_id = Order(std::move(by_id));
    }
  });
  std::vector<Link> links;
  for (const Table& table : tables_) {
    for (const SharedRecord& record : table.by_handle.items()) {
      for (const std::string_view target : record->Links()) links.push_back({target, record.get()});
    }
  }
  SortByText(links, &Link::target);
  links_ = SharedList(std::move(links));
}

void Snapshot::MakeUsualOrders() const {
  for (const model::RecordTypeNames& names : model::kRecordTypes) {
    if (const auto usual = Sorting::Parse(names.type, {}, collation())) InOrder(*usual);
  }
}

Snapshot::Snapshot(const Snapshot& before, const Edits& edits)
    : dialect_(before.dialect_),
      tables_(before.tables_),
      links_(before.links_),
      bytes_(before.bytes_) {
  for (const auto& [key, record] : edits) {
    if (const SharedRecord& old = before.Find(key.type, key.handle)) Remove(*old);
    if (record) Add(record);
  }
  for (const KeptOrder& kept : before.KeptOrders()) {
    orders_.emplace_back(kept.first, Reordered(kept, before, edits));
  }
}

void Snapshot::Remove(const Record& record) {
  Table& table = TableOf(record.type());
  for (const std::string_view target : record.Links()) {
    links_.Erase(PositionOfRank(links_, Link{target, &record}.Rank(), &Link::Rank));
  }
  table.by_id.Erase(PositionOfRank(table.by_id, record.IdRank(), &Record::IdRank));
  table.by_handle.Erase(PositionOf(record.type(), record.handle()));
  bytes_ -= record.Bytes();
}

void Snapshot::Add(const SharedRecord& record) {
  Table& table = TableOf(record->type());
  for (const std::string_view target : record->Links()) {
    const Link link{target, record.get()};
    links_.Insert(PositionOfRank(links_, link.Rank(), &Link::Rank), link);
  }
  table.by_id.Insert(PositionOfRank(table.by_id, record->IdRank(), &Record::IdRank), record.get());
  table.by_handle.Insert(PositionOf(record->type(), record->handle()), record);
  bytes_ += record->Bytes();
}

std::shared_ptr<const Snapshot::Order> Snapshot::Reordered(const KeptOrder& kept,
                                                           const Snapshot& before,
                                                           const Edits& edits) const {
  const auto& [sorting, old_order] = kept;
  std::set<std::string_view> moved;
  for (const auto& [key, record] : edits) {
    if (key.type == sorting.type()) moved.insert(key.handle);
    if (key.type != sorting.Reads()) continue;
    for (const Record* referrer : before.Referrers(key.handle)) {
      if (referrer->type() == sorting.type()) moved.insert(referrer->handle());
    }
  }
  if (moved.empty()) return old_order;
  // Each is taken out by the key that it had, and put back by the one that it has.
  Order order = *old_order;
  for (const std::string_view handle : moved) {
    const SharedRecord& old = before.Find(sorting.type(), handle);
    if (old) order.Erase(before.PositionIn(order, sorting, *old));
  }
  for (const std::string_view handle : moved) {
    const SharedRecord& record = Find(sorting.type(), handle);
    if (record) order.Insert(PositionIn(order, sorting, *record), record.get());
  }
  return std::make_shared<const Order>(std::move(order));
}

size_t Snapshot::PositionOf(model::RecordType type, std::string_view handle) const {
  return PositionOfRank(All(type), handle, &Record::handle);
}

size_t Snapshot::PositionIn(const Order& order, const Sorting& sorting,
                            const Record& record) const {
  const auto rank_of = [&](const Record* ranked) {
    return std::pair(sorting.KeyOf(*ranked, *this), ranked->handle());
  };
  return PositionOfRank(order, rank_of(&record), rank_of);
}

const SharedRecord& Snapshot::Find(model::RecordType type, std::string_view handle) const {
  static const SharedRecord kNoRecord;
  const size_t position = PositionOf(type, handle);
  const SharedList<SharedRecord>& all = All(type);
  return position < all.size() && all[position]->handle() == handle ? all[position] : kNoRecord;
}

model::Packed Snapshot::FieldsOf(model::RecordType type, std::string_view handle) const {
  const SharedRecord& record = Find(type, handle);
  return record ? record->fields() : model::Packed();
}

std::vector<const Record*> Snapshot::WithId(model::RecordType type, std::string_view id) const {
  const Order& by_id = TableOf(type).by_id;
  std::vector<const Record*> found;
  for (size_t at = PositionOfRank(by_id, id, &Record::id);
       at < by_id.size() && by_id[at]->id() == id; ++at) {
    found.push_back(by_id[at]);
  }
  return found;
}

bool Snapshot::AnyReferrer(std::string_view handle,
                           absl::FunctionRef<bool(const Record&)> test) const {
  for (size_t at = PositionOfRank(links_, handle, &Link::target);
       at < links_.size() && links_[at].target == handle; ++at) {
    if (test(*links_[at].from)) return true;
  }
  return false;
}

std::vector<const Record*> Snapshot::Referrers(std::string_view handle) const {
  std::vector<const Record*> found;
  AnyReferrer(handle, [&](const Record& from) {
    found.push_back(&from);
    return false;
  });
  return found;
}

Changes Snapshot::ChangesSince(const Snapshot* before) const {
  const auto address = [](const SharedRecord* record) {
    return record == nullptr ? nullptr : record->get();
  };
  const SharedList<SharedRecord> none;
  Changes changes;
  for (const model::RecordTypeNames& names : model::kRecordTypes) {
    All(names.type)
        .ForEachDifference(before == nullptr ? none : before->All(names.type), &Record::handle,
                           [&](const SharedRecord* was, const SharedRecord* is) {
                             changes.push_back({address(was), address(is)});
                           });
  }
  return changes;
}

std::vector<Snapshot::KeptOrder> Snapshot::KeptOrders() const {
  const MutexLock lock(mutex_);
  return orders_;
}

std::shared_ptr<const Snapshot::Order> Snapshot::InOrder(const Sorting& sorting) const {
  {
    const MutexLock lock(mutex_);
    if (const auto kept = std::ranges::find(orders_, sorting, &KeptOrder::first);
        kept != orders_.end()) {
      return std::rotate(kept, kept + 1, orders_.end())->second;
    }
  }
  const SharedList<SharedRecord>& all = All(sorting.type());
  std::vector<std::pair<Sorting::Key, const Record*>> keyed(all.size());
  for (size_t at = 0; at < all.size(); ++at) {
    keyed[at] = {sorting.KeyOf(*all[at], *this), all[at].get()};
  }
  std::ranges::stable_sort(keyed, {}, &decltype(keyed)::value_type::first);
  const auto records = std::views::values(keyed);
  auto order = std::make_shared<const Order>(std::vector(records.begin(), records.end()));

  const MutexLock lock(mutex_);
  std::erase_if(orders_, [&](const KeptOrder& twin) { return twin.first == sorting; });
  if (orders_.size() >= kMaxKeptOrders) orders_.erase(orders_.begin());
  orders_.emplace_back(sorting, order);
  return order;
}

}  // namespace gramps_mcp::tree_service
