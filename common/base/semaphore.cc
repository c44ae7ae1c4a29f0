#include "common/base/semaphore.h"

namespace gramps_mcp {

absl::StatusOr<Semaphore::Permit> Semaphore::Take(const Deadline& deadline) {
  const MutexLock lock(mutex_);
  while (free_ == 0) {
    RETURN_IF_ERROR(deadline.Check());
    released_.Wait(mutex_, deadline);
  }
  --free_;
  return Permit(this);
}

void Semaphore::Release::operator()(Semaphore* semaphore) const {
  const MutexLock lock(semaphore->mutex_);
  ++semaphore->free_;
  semaphore->released_.NotifyOne();
}

}  // namespace gramps_mcp
