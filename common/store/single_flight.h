#pragma once

#include <functional>

#include "common/base/deadline.h"
#include "common/store/store.h"

namespace gramps_mcp::store {

// Of several processes that need the same thing, lets one do the `work` while the others wait until
// they find it `done`. It only saves work: a turn ends after a few seconds, since its holder may
// have died, and without the Store each works for itself.
absl::Status DoOnceForAll(Store& store, const StoreKey& turn, const Deadline& deadline,
                          const std::function<bool()>& done,
                          const std::function<absl::Status()>& work);

}  // namespace gramps_mcp::store
