#include "common/store/single_flight.h"

namespace gramps_mcp::store {

absl::Status SingleFlight(Store& store, const StoreKey& lock, const Deadline& deadline,
                          const std::function<bool()>& done,
                          const std::function<absl::Status()>& work) {
  constexpr absl::Duration kLockLifetime = absl::Seconds(4);
  while (!done()) {
    const absl::Status taken =
        store.Apply(Batch().RequireAbsent(lock).Put(lock, "", kLockLifetime));
    if (absl::IsAborted(taken)) {
      RETURN_IF_ERROR(deadline.Sleep(Deadline::kPollInterval));
      continue;
    }
    if (!taken.ok()) return work();
    // The previous holder may have finished since we last looked.
    absl::Status status = done() ? absl::OkStatus() : work();
    store.Apply(Batch().Delete(lock)).IgnoreError();
    return status;
  }
  return absl::OkStatus();
}

}  // namespace gramps_mcp::store
