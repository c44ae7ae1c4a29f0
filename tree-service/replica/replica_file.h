// A tree's snapshot on disk. It is disposable: whatever is wrong with it, the tree is loaded
// afresh.
#pragma once

#include <filesystem>
#include <set>

#include "tree-service/replica/fetching.h"
#include "tree-service/replica/history.h"

namespace gramps_mcp::tree_service {

// Several processes may use one at once, since it is only ever replaced whole.
class ReplicaFile {
 public:
  struct Header {
    HistoryMark mark;      // It holds at least the edits up to here.
    absl::Time load_time;  // When all of it was last read from Gramps.
    size_t bytes = 0;      // In memory.
  };
  // Returns whether the records are still wanted.
  using Accept = std::function<absl::Status(const Header&)>;

  ReplicaFile(const std::filesystem::path& directory, std::string_view tree);

  // Removes the files of all other trees, and what dead writers have left.
  static void KeepOnly(const std::filesystem::path& directory,
                       const std::vector<std::string>& trees);

  bool Exists() const;
  void Remove() const;

  absl::Status Write(const std::string& origin, const HistoryMark& mark, absl::Time load_time,
                     const Snapshot& snapshot) const;

  // DATA_LOSS if it is damaged, or was written with another `origin` or format.
  absl::StatusOr<std::vector<SharedRecord>> Read(const std::string& origin,
                                                 const Accept& accept) const;

 private:
  std::filesystem::path path_;
};

}  // namespace gramps_mcp::tree_service
