#include "common/store/single_flight.h"

namespace gramps_mcp::store {

absl::Status DoOnceForAll(Store& store, const StoreKey& turn, const Deadline& deadline,
                          const std::function<bool()>& done,
                          const std::function<absl::Status()>& work) {
  constexpr absl::Duration kLongestTurn = absl::Seconds(4);
  while (!done()) {
    const absl::Status taken = store.Apply(Batch().RequireAbsent(turn).Put(turn, "", kLongestTurn));
    if (absl::IsAborted(taken)) {
      RETURN_IF_ERROR(deadline.Sleep(Deadline::kPollInterval));
      continue;
    }
    if (!taken.ok()) return work();
    // The last turn may have ended just now.
    absl::Status status = done() ? absl::OkStatus() : work();
    store.Apply(Batch().Delete(turn)).IgnoreError();
    return status;
  }
  return absl::OkStatus();
}

}  // namespace gramps_mcp::store
