// Getting a tree's records out of Gramps. All of it goes through the query routes, which are the
// fastest, and which Gramps never answers from a cache.
#pragma once

#include <functional>
#include <set>

#include "common/gramps/tree.h"
#include "tree-service/snapshot/snapshot.h"

namespace gramps_mcp::tree_service {

// Gets the memory that a load has taken or surely will, and how far it is, and fails to end it.
using ClaimMemory = std::function<absl::Status(size_t bytes, double share_done)>;

// What Gramps says of a tree as a whole.
struct TreeFacts {
  Dialect dialect;
  std::map<model::RecordType, size_t> counts;
  // The address, tree, account, rights, language and versions, on all of which a snapshot depends.
  std::string origin;
};

absl::StatusOr<TreeFacts> FetchFacts(gramps::Tree& tree, const Deadline& deadline);

// The whole tree. Pages share no moment, so it may hold a part of an edit
// that was made meanwhile. Records that `earlier`, which may be null, holds too are shared with it.
absl::StatusOr<std::shared_ptr<const Snapshot>> FetchSnapshot(gramps::Tree& tree,
                                                              const TreeFacts& facts,
                                                              const Snapshot* earlier,
                                                              const ClaimMemory& claim,
                                                              const Deadline& deadline);

// The records that were changed last: of each type, as many as `counts` says.
absl::StatusOr<std::vector<SharedRecord>> FetchLastChanged(
    gramps::Tree& tree, const std::map<model::RecordType, size_t>& counts,
    const Deadline& deadline);

// These records as they are now.
absl::StatusOr<Snapshot::Edits> FetchEdits(gramps::Tree& tree,
                                           const std::set<model::RecordKey>& keys,
                                           const Deadline& deadline);

}  // namespace gramps_mcp::tree_service
