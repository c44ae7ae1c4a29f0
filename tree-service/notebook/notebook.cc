#include "tree-service/notebook/notebook.h"

#include <random>

#include "absl/base/no_destructor.h"
#include "common/base/crypto.h"
#include "common/base/mutex.h"
#include "common/base/semaphore.h"

namespace gramps_mcp::tree_service {
namespace {

constexpr absl::Duration kWriteRetryWindow = absl::Seconds(20);

// This lock only saves the writers of one process from retries. What keeps writes correct, also
// across processes, is that each requires the head to be unchanged. Each notebook has its
// own, since a write may wait for its tree's Gramps.
Semaphore& WriteLockOf(const store::Collection& notebook) {
  static Mutex guard;
  static absl::NoDestructor<std::map<std::string, Semaphore>> locks;
  const MutexLock lock(guard);
  return locks->try_emplace(notebook.id(), 1).first->second;
}

int64_t ItemsIn(const v1::NotebookHead& head) {
  int64_t items = 0;
  for (const auto& [group, count] : head.counts()) items += count;
  return items;
}

void AddToTotals(const NotebookItem& item, int sign, v1::NotebookHead& head) {
  head.set_bytes(head.bytes() + sign * static_cast<int64_t>(item.ByteSizeLong()));
  int64_t& count = (*head.mutable_counts())[item.group()];
  count += sign;
  if (count == 0) head.mutable_counts()->erase(item.group());
}

}  // namespace

NotebookItem Notebook::NewItem(std::string name, std::string group,
                               const v1::Rights& writer) const {
  NotebookItem item;
  item.set_name(std::move(name));
  item.set_group(std::move(group));
  item.set_write_time_ms(absl::ToUnixMillis(Now()));
  item.set_hide_private(writer.hide_private());
  item.set_hide_living(writer.hide_living());
  return item;
}

int64_t Notebook::Edit::CountOf(const std::string& group) const {
  return head_.counts().contains(group) ? head_.counts().at(group) : 0;
}

void Notebook::Edit::Put(NotebookItem item) {
  std::optional<NotebookItem>& slot = items_[item.name()];
  slot = std::move(item);
}

Notebook::Notebook(store::Store& store, Clock& clock, std::string_view tree, Deadline deadline)
    : store_(store),
      clock_(clock),
      deadline_(std::move(deadline)),
      items_(store::Collection::OfTree(tree, "notebook")),
      indexes_(store::Collection::OfTree(tree, "notebook-indexes")),
      head_{store::Collection::OfTree(tree, "notebook-head"), "head"} {}

absl::StatusOr<std::optional<NotebookItem>> Notebook::Get(const std::string& name) const {
  absl::StatusOr<NotebookItem> item = store::Load<NotebookItem>(store_, {items_, name});
  if (absl::IsNotFound(item.status())) return std::nullopt;
  return item;
}

absl::StatusOr<v1::NotebookHead> Notebook::Head() const {
  ASSIGN_OR_RETURN(const std::optional<std::string> bytes, store_.Get(head_));
  return store::Decode<v1::NotebookHead>(bytes.value_or(""));
}

// The Store lists entries past the end of the prefix too, so the first requests ask for few.
absl::Status Notebook::ScanEntries(
    const store::Collection& collection, const std::string& prefix,
    const std::function<absl::StatusOr<bool>(const store::Store::Entry&)>& visit) const {
  constexpr int kLargestPage = 512;
  std::string after = prefix;
  for (int limit = 2;; limit = std::min(4 * limit, kLargestPage)) {
    ASSIGN_OR_RETURN(const std::vector<store::Store::Entry> page,
                     store_.List(collection, after, limit));
    for (const store::Store::Entry& entry : page) {
      if (!entry.name.starts_with(prefix)) return absl::OkStatus();
      ASSIGN_OR_RETURN(const bool go_on, visit(entry));
      if (!go_on) return absl::OkStatus();
    }
    if (std::ssize(page) < limit) return absl::OkStatus();
    RETURN_IF_ERROR(deadline_.Check());
    after = page.back().name;
  }
}

absl::Status Notebook::Scan(const std::string& prefix, const Visit& visit) const {
  return ScanEntries(items_, prefix, [&](const store::Store::Entry& entry) -> absl::StatusOr<bool> {
    ASSIGN_OR_RETURN(NotebookItem item, store::Decode<NotebookItem>(entry.value));
    return visit(std::move(item));
  });
}

absl::StatusOr<std::vector<NotebookItem>> Notebook::List(const std::string& prefix) const {
  std::vector<NotebookItem> items;
  RETURN_IF_ERROR(Scan(prefix, [&](NotebookItem item) {
    items.push_back(std::move(item));
    return true;
  }));
  return items;
}

absl::StatusOr<std::vector<NotebookItem>> Notebook::Indexed(const std::string& index,
                                                            const std::string& prefix) const {
  std::vector<NotebookItem> items;
  RETURN_IF_ERROR(ScanEntries(
      indexes_, index + prefix, [&](const store::Store::Entry& entry) -> absl::StatusOr<bool> {
        ASSIGN_OR_RETURN(std::optional<NotebookItem> item, Get(entry.name.substr(index.size())));
        // It may have been rewritten since its entry was read.
        if (item && std::ranges::count(item->indexes(), index) > 0)
          items.push_back(*std::move(item));
        return true;
      }));
  return items;
}

absl::StatusOr<store::Batch> Notebook::BatchFor(Edit& edit) const {
  store::Batch batch;
  v1::NotebookHead& head = edit.head_;
  const int64_t old_bytes = head.bytes(), old_count = ItemsIn(head);
  for (const auto& [name, item] : edit.items_) {
    ASSIGN_OR_RETURN(const std::optional<NotebookItem> old, Get(name));
    if (old) {
      for (const std::string& index : old->indexes()) batch.Delete({indexes_, index + name});
      AddToTotals(*old, -1, head);
    }
    if (!item) {
      batch.Delete({items_, name});
      continue;
    }
    if (item->ByteSizeLong() > kMaxItemBytes) {
      return absl::ResourceExhaustedError(
          absl::StrCat("One entry of the notebook may have at most ", kMaxItemBytes >> 10,
                       " KB. Nothing was stored."));
    }
    batch.Put({items_, name}, item->SerializeAsString());
    for (const std::string& index : item->indexes()) batch.Put({indexes_, index + name}, "");
    AddToTotals(*item, 1, head);
  }
  if (ItemsIn(head) > std::max(kMaxNotebookItems, old_count) ||
      head.bytes() > std::max(kMaxNotebookBytes, old_bytes)) {
    return absl::ResourceExhaustedError(
        absl::StrCat("This tree's notebook is full: it may hold ", kMaxNotebookItems,
                     " entries and ", kMaxNotebookBytes >> 20, " MB. Nothing was stored."));
  }
  head.set_revision(RandomHex(8));
  if (edit.fully_indexed_) head.set_indexed_revision(head.revision());
  batch.Put(head_, head.SerializeAsString());
  return batch;
}

absl::Status Notebook::Write(const std::function<absl::Status(Edit&)>& work) const {
  const absl::Time give_up = Now() + kWriteRetryWindow;
  do {
    ASSIGN_OR_RETURN(const Semaphore::Permit turn, WriteLockOf(items_).Take(deadline_));
    RETURN_IF_ERROR(deadline_.Check());
    ASSIGN_OR_RETURN(const std::optional<std::string> seen, store_.Get(head_));
    Edit edit;
    ASSIGN_OR_RETURN(edit.head_, store::Decode<v1::NotebookHead>(seen.value_or("")));
    const bool was_indexed = edit.fully_indexed_ = IsFullyIndexed(edit.head_);
    RETURN_IF_ERROR(work(edit));
    if (edit.items_.empty() && edit.fully_indexed_ == was_indexed) return absl::OkStatus();
    ASSIGN_OR_RETURN(store::Batch batch, BatchFor(edit));
    const absl::Status written = store_.Apply(batch.Require(head_, seen));
    if (!absl::IsAborted(written)) {
      return Prefixed(written,
                      "It is not known whether this was stored; look before you repeat it. ");
    }
    clock_.Sleep(absl::Microseconds(std::random_device()() % 5000));
  } while (Now() < give_up);
  return absl::UnavailableError(
      "The notebook is busy with other writes. Nothing was stored; try again.");
}

}  // namespace gramps_mcp::tree_service
