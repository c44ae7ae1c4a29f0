// What write-service leaves in the Store for tree-service to read.
#pragma once

#include "common/store/store.h"

namespace gramps_mcp::store {

// write-service puts a new value here whenever it may have changed a Gramps tree, before it tells
// anybody so. tree-service looks at it on every read, so that the next read shows the change.
inline StoreKey LastWriteKey(std::string gramps_tree) {
  return {Collection::Shared("last-writes"), std::move(gramps_tree)};
}

// Each `v1::Journal` under its change id.
inline Collection Journals(std::string_view tree) { return Collection::OfTree(tree, "journals"); }

// Change ids begin with this, so journals list in order of time.
inline std::string ChangeIdPrefix(absl::Time time) {
  return absl::FormatTime("%Y%m%d-%H%M%S-", time, absl::UTCTimeZone());
}

}  // namespace gramps_mcp::store
