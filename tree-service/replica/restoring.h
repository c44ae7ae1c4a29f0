#pragma once

#include "tree-service/replica/replica_file.h"

namespace gramps_mcp::tree_service {

// A snapshot that was begun when the history had `history_count` entries.
struct LoadedSnapshot {
  std::shared_ptr<const Snapshot> snapshot;
  int64_t history_count = 0;
  absl::Time load_time;
  bool is_saved = false;  // Whether the file holds just this.
};

// The snapshot in `file`, brought up to date from Gramps' history and then compared with Gramps.
// DATA_LOSS, with the reason, if there is any doubt that it is the tree as it now is.
absl::StatusOr<LoadedSnapshot> RestoreSnapshot(gramps::Tree& tree, const TreeFacts& facts,
                                               const ReplicaFile& file, const ClaimMemory& claim,
                                               const Deadline& deadline);

}  // namespace gramps_mcp::tree_service
