#include "write-service/commit/lease.h"

#include "common/base/crypto.h"

namespace gramps_mcp::write_service {

absl::StatusOr<std::unique_ptr<Lease>> Lease::Take(store::Store& store,
                                                   const std::string& gramps_tree,
                                                   absl::Duration lifetime) {
  const store::StoreKey key{store::Collection::Shared("leases"), gramps_tree};
  const std::string holder = RandomHex(16);
  absl::Status taken = store.Apply(store::Batch().RequireAbsent(key).Put(key, holder, lifetime));
  // The batch may have been stored even though the Store's reply was lost.
  if (!taken.ok() && (absl::IsAborted(taken) || store.Get(key).value_or(std::nullopt) != holder)) {
    return taken;
  }
  return std::make_unique<Lease>(store, key, holder, lifetime);
}

Lease::Lease(store::Store& store, store::StoreKey key, std::string holder, absl::Duration lifetime)
    : store_(store), key_(std::move(key)), holder_(std::move(holder)), lifetime_(lifetime) {
  heartbeat_.emplace(lifetime / 3, [this](const Deadline& /*until_stopped*/) {
    return absl::IsAborted(Apply({})) ? absl::InfiniteDuration() : lifetime_ / 3;
  });
}

Lease::~Lease() {
  heartbeat_.reset();
  ApplyAsHolder({}, /*keep=*/false).IgnoreError();  // If this fails, the lease expires.
}

absl::Status Lease::Apply(const store::Batch& batch) { return ApplyAsHolder(batch, /*keep=*/true); }

absl::Status Lease::ApplyAsHolder(const store::Batch& batch, bool keep) {
  const MutexLock lock(applying_);
  while (true) {
    const std::string next = absl::StrCat(holder_, ":", ++batches_);
    store::Batch guarded = batch;
    guarded.Require(key_, value_);
    absl::Status status =
        store_.Apply(keep ? guarded.Put(key_, next, lifetime_) : guarded.Delete(key_));
    if (status.ok()) value_ = next;
    if (!absl::IsAborted(status)) return status;
    // An earlier batch of ours may have been stored after all.
    ASSIGN_OR_RETURN(const std::optional<std::string> stored, store_.Get(key_));
    if (!stored || !stored->starts_with(holder_) || *stored == value_) return status;
    value_ = *stored;
  }
}

}  // namespace gramps_mcp::write_service
