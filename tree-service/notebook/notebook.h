// One tree's notebook in the Store. It holds named items: research pages, bookmarks and typed
// records. An item is also found under each of its indexes, and is counted in its group.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "common/base/deadline.h"
#include "common/base/text.h"
#include "common/store/store.h"
#include "gramps_mcp/v1/catalog.pb.h"
#include "gramps_mcp/v1/notebook.pb.h"

namespace gramps_mcp::tree_service {

using NotebookItem = v1::NotebookItem;

inline constexpr int64_t kMaxNotebookItems = 1'000'000;
inline constexpr int64_t kMaxNotebookBytes = int64_t{1} << 30;
inline constexpr size_t kMaxItemBytes = 512 << 10;

// An item's name, an index, or a prefix of either: "page/ada%40example.org/". Each part is escaped
// and ends in a slash, so a prefix matches whole parts only.
template <typename... Parts>
std::string PathOf(const Parts&... parts) {
  return absl::StrCat((UrlEncode(absl::StrCat(parts)) + "/")...);
}

// Whether an item's writer saw something of the tree that is hidden from a reader with `rights`.
inline bool WriterSawMore(const NotebookItem& item, const v1::Rights& rights) {
  return (rights.hide_private() && !item.hide_private()) ||
         (rights.hide_living() && !item.hide_living());
}

inline bool IsFullyIndexed(const v1::NotebookHead& head) {
  return !head.revision().empty() && head.indexed_revision() == head.revision();
}

// Safe for concurrent use, also by several processes. `store` and `clock` must outlive it.
class Notebook {
 public:
  // The changes of one write. Reads do not see them until the write is done.
  class Edit {
   public:
    int64_t CountOf(const std::string& group) const;  // Before these changes.
    void Put(NotebookItem item);                      // Replaces any item of the same name.
    void Delete(const std::string& name) { items_[name] = std::nullopt; }
    void SetFullyIndexed(bool is) { fully_indexed_ = is; }

   private:
    friend class Notebook;

    v1::NotebookHead head_;
    bool fully_indexed_ = false;
    std::map<std::string, std::optional<NotebookItem>> items_;
  };

  using Visit = std::function<bool(NotebookItem)>;  // Returns whether to go on.

  // Once `deadline` has passed, scans end and no write begins.
  Notebook(store::Store& store, Clock& clock, std::string_view tree,
           Deadline deadline = Deadline::Never());

  // An item that is not stored yet, marked with the time and with what its writer could not see.
  NotebookItem NewItem(std::string name, std::string group, const v1::Rights& writer) const;

  absl::Time Now() const { return clock_.TimeNow(); }

  absl::StatusOr<std::optional<NotebookItem>> Get(const std::string& name) const;

  // The items whose names start with `prefix`, in order.
  absl::Status Scan(const std::string& prefix, const Visit& visit) const;
  absl::StatusOr<std::vector<NotebookItem>> List(const std::string& prefix) const;

  // The items under an index whose names start with `prefix`, in order.
  absl::StatusOr<std::vector<NotebookItem>> Indexed(const std::string& index,
                                                    const std::string& prefix = "") const;

  // The counts and the size of all items, and a revision that changes with each write.
  absl::StatusOr<v1::NotebookHead> Head() const;

  // Runs `work`, and writes all of its edit or nothing. If anybody else wrote meanwhile it runs
  // again, so whatever it has read still holds when the edit lands. RESOURCE_EXHAUSTED at a limit.
  absl::Status Write(const std::function<absl::Status(Edit&)>& work) const;

 private:
  absl::Status ScanEntries(
      const store::Collection& collection, const std::string& prefix,
      const std::function<absl::StatusOr<bool>(const store::Store::Entry&)>& visit) const;
  absl::StatusOr<store::Batch> BatchFor(Edit& edit) const;

  store::Store& store_;
  Clock& clock_;
  const Deadline deadline_;
  const store::Collection items_;
  const store::Collection indexes_;
  const store::StoreKey head_;
};

}  // namespace gramps_mcp::tree_service
