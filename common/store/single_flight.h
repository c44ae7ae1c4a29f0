#pragma once

#include <functional>

#include "common/base/deadline.h"
#include "common/store/store.h"

namespace gramps_mcp::store {

// Of several processes that need the same thing, lets the one that takes `lock` do the `work` while
// the others wait until they find it `done`. This saves work but excludes nobody: the lock expires
// after a few seconds, since its holder may have died, and if the Store is down each does the work.
absl::Status SingleFlight(Store& store, const StoreKey& lock, const Deadline& deadline,
                          const std::function<bool()>& done,
                          const std::function<absl::Status()>& work);

}  // namespace gramps_mcp::store
