#include "write-service/commit/lease.h"

#include "common/base/crypto.h"

namespace gramps_mcp {

absl::StatusOr<std::unique_ptr<Lease>> Lease::Take(Store& store, const std::string& gramps_tree,
                                                   absl::Duration lifetime) {
  const StoreKey key{Collection::Shared("leases"), gramps_tree};
  const std::string holder = RandomHex(16);
  const absl::Status taken = store.Apply(Batch().RequireAbsent(key).Put(key, holder, lifetime));
  // Only the reply may have been lost.
  if (!taken.ok() && (absl::IsAborted(taken) || store.Get(key).value_or(std::nullopt) != holder)) {
    return taken;
  }
  return std::make_unique<Lease>(store, key, holder, lifetime);
}

Lease::Lease(Store& store, StoreKey key, std::string holder, absl::Duration lifetime)
    : store_(store), key_(std::move(key)), holder_(std::move(holder)), lifetime_(lifetime) {
  heartbeat_.emplace(lifetime / 3, [this](const Deadline& /*until_stopped*/) {
    return absl::IsAborted(Apply({})) ? absl::InfiniteDuration() : lifetime_ / 3;
  });
}

Lease::~Lease() {
  heartbeat_.reset();
  store_.Apply(Batch().Require(key_, holder_).Delete(key_)).IgnoreError();  // Or it expires.
}

absl::Status Lease::Apply(Batch batch) {
  return store_.Apply(batch.Require(key_, holder_).Put(key_, holder_, lifetime_));
}

}  // namespace gramps_mcp
