#include "tree-service/toolsets/library/index_pool.h"

namespace gramps_mcp::tree_service::library {
namespace {

constexpr size_t kIndexesKept = 16;
constexpr size_t kScansWorthWaitingFor = 10;
constexpr absl::Duration kWaitForTexts = absl::Seconds(3);
constexpr absl::Duration kTimeToTakeTexts = absl::Seconds(4);
constexpr absl::Duration kIndexIdleAfter = absl::Minutes(2);
constexpr absl::Duration kReleaseInterval = absl::Minutes(1);

}  // namespace

absl::StatusOr<IndexPool::Lease> IndexPool::Acquire(const std::string& tree, const SharedView& view,
                                                    const Deadline& deadline) {
  const std::shared_ptr<Slot> slot = SlotFor(tree, view->policy());
  std::optional<Deadline> patience;
  // A file's text comes first, and only then the scans among its pages.
  while (true) {
    ASSIGN_OR_RETURN(Lease lease, Refresh(slot, view, deadline));
    if (!patience) patience = deadline.Within(kWaitForTexts);
    // Many scans take hours, and each search would wait for them in vain.
    std::vector<MediaFile> awaited = lease.backlog.waiting;
    if (awaited.size() > kScansWorthWaitingFor)
      std::erase_if(awaited, [](const MediaFile& file) { return file.batch_start > 0; });
    if (awaited.empty() || !patience->Check().ok()) return lease;
    lease.permit.reset();  // Others may search while this call waits.
    texts_.Await(awaited, ExtractionQueue::Priority::kIndexing, *patience);
  }
}

void IndexPool::ReleaseIdleRecords(const Deadline& deadline) {
  std::list<std::shared_ptr<Slot>> slots;
  {
    const MutexLock lock(mutex_);
    slots = slots_;
  }
  for (const std::shared_ptr<Slot>& slot : slots) {
    const absl::StatusOr<Semaphore::Permit> permit = slot->in_use.Take(deadline);
    if (permit.ok() && slot->index && clock_.TimeNow() >= slot->last_use + kIndexIdleAfter)
      slot->index->ReleaseRecordsIfViewIsGone();
  }
}

std::shared_ptr<IndexPool::Slot> IndexPool::SlotFor(const std::string& tree, PrivacyPolicy policy) {
  const std::tuple key(tree, policy.private_records, policy.living);
  const MutexLock lock(mutex_);
  if (!releaser_) {
    releaser_.emplace(kReleaseInterval, [this](const Deadline& deadline) {
      ReleaseIdleRecords(deadline);
      return kReleaseInterval;
    });
  }
  const auto found = std::ranges::find(slots_, key, &Slot::key);
  if (found != slots_.end()) {
    slots_.splice(slots_.begin(), slots_, found);
  } else {
    slots_.emplace_front(std::make_shared<Slot>())->key = key;
    if (slots_.size() > kIndexesKept) slots_.pop_back();
  }
  return slots_.front();
}

absl::StatusOr<IndexPool::Lease> IndexPool::Refresh(const std::shared_ptr<Slot>& slot,
                                                    const SharedView& view,
                                                    const Deadline& deadline) {
  ASSIGN_OR_RETURN(Semaphore::Permit permit, slot->in_use.Take(deadline));
  slot->last_use = clock_.TimeNow();
  if (!slot->index) {
    ASSIGN_OR_RETURN(slot->index, SearchIndex::Make(std::get<std::string>(slot->key), texts_));
  }
  if (absl::Status followed = slot->index->Follow(view); !followed.ok()) {
    slot->index.reset();
    return followed;
  }
  // The lease keeps the whole slot alive, since the pool may drop it meanwhile.
  return Lease{{slot, slot->index.get()},
               std::move(permit),
               slot->index->TakeTexts(deadline.Within(kTimeToTakeTexts))};
}

}  // namespace gramps_mcp::tree_service::library
