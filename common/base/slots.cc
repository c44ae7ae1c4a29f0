#include "common/base/slots.h"

namespace gramps_mcp {

absl::StatusOr<Slots::Slot> Slots::Take(const Deadline& deadline) {
  const MutexLock lock(mutex_);
  while (free_ == 0) {
    RETURN_IF_ERROR(deadline.Check());
    released_.Wait(mutex_, Deadline::kPollInterval);
  }
  --free_;
  return Slot(this);
}

void Slots::Release::operator()(Slots* slots) const {
  const MutexLock lock(slots->mutex_);
  ++slots->free_;
  slots->released_.NotifyOne();
}

}  // namespace gramps_mcp
