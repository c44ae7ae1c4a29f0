#pragma once

#include "common/store/store.h"

namespace gramps_mcp {

// write-service puts a new value here whenever it may have changed a Gramps tree, before it tells
// anybody so. tree-service looks at it on every read, so that the next read shows the change.
inline StoreKey LastWriteKey(std::string gramps_tree) {
  return {Collection::Shared("last-writes"), std::move(gramps_tree)};
}

}  // namespace gramps_mcp
