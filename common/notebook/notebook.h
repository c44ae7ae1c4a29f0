// One tree's notebook in the Store: the storage under research pages and typed records alike.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "common/store/store.h"
#include "gramps_mcp/v1/catalog.pb.h"
#include "gramps_mcp/v1/notebook.pb.h"

namespace gramps_mcp {

using NotebookItem = v1::NotebookItem;

inline constexpr int64_t kMaxNotebookItems = 1'000'000;
inline constexpr int64_t kMaxNotebookBytes = int64_t{1} << 30;
inline constexpr size_t kMaxItemBytes = 512 << 10;

// A name, an index or a prefix of either: "page/ada%40example.org/". No part can end another.
template <typename... Parts>
std::string PathOf(const Parts&... parts) {
  return absl::StrCat((UrlEncode(absl::StrCat(parts)) + "/")...);
}

// Whether an item's writer saw something of the tree that is hidden from a reader with `rights`.
inline bool WriterSawMore(const NotebookItem& item, const v1::Rights& rights) {
  return (rights.hide_private() && !item.hide_private()) ||
         (rights.hide_living() && !item.hide_living());
}

// Safe for concurrent use, also by several processes. `store` must outlive it.
class Notebook {
 public:
  // What one write does. Reads during it do not see these changes yet.
  class Edit {
   public:
    int64_t CountOf(const std::string& group) const;
    void Put(NotebookItem item);  // In place of any of that name.
    void Delete(const std::string& name) { items_[name] = std::nullopt; }

   private:
    friend class Notebook;

    v1::NotebookHead head_;
    std::map<std::string, std::optional<NotebookItem>> items_;
  };

  using Visit = std::function<bool(NotebookItem)>;  // Returns whether to go on.

  Notebook(store::Store& store, std::string_view tree);

  absl::StatusOr<std::optional<NotebookItem>> Get(const std::string& name) const;

  // The items whose names start so, in order.
  absl::Status Scan(const std::string& prefix, const Visit& visit) const;
  absl::StatusOr<std::vector<NotebookItem>> List(const std::string& prefix) const;

  // The items under an index whose names start with `prefix`, in order.
  absl::StatusOr<std::vector<NotebookItem>> Indexed(const std::string& index,
                                                    const std::string& prefix = "") const;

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
  const store::Collection items_;
  const store::Collection indexes_;
  const store::StoreKey head_;
};

// A new item, marked with the time and with what its writer could not see.
NotebookItem NewItem(std::string name, std::string group, const v1::Rights& writer);

}  // namespace gramps_mcp
