#include "common/base/semaphore.h"

namespace gramps_mcp {

absl::StatusOr<Semaphore::Permit> Semaphore::Take(const Deadline& deadline) {
  const MutexLock lock(mutex_);
  while (free_ == 0) {
    RETURN_IF_ERROR(deadline.Check());
    released_.Wait(mutex_, Deadline::kPollInterval);
  }
  --free_;
  return Permit(this);
}

void Semaphore::Release::operator()(Semaphore* slots) const {
  const MutexLock lock(slots->mutex_);
  ++slots->free_;
  slots->released_.NotifyOne();
}

}  // namespace gramps_mcp
