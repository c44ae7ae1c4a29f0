#include "common/base/background.h"

#include "absl/time/clock.h"

namespace gramps_mcp {

Background::Background(absl::Duration first_pause, Task task)
    : thread_([this, pause = first_pause, task = std::move(task)]() mutable {
        const Deadline until_stopped(absl::InfiniteFuture(), [this] { return stopping_.load(); });
        while (Pause(pause)) pause = task(until_stopped);
      }) {}

Background::~Background() {
  {
    const MutexLock lock(mutex_);
    stopping_ = true;
    stop_requested_.NotifyAll();
  }
  thread_.join();
}

bool Background::Pause(absl::Duration duration) {
  const absl::Time end = absl::Now() + duration;
  const MutexLock lock(mutex_);
  while (!stopping_ && absl::Now() < end) stop_requested_.Wait(mutex_, end - absl::Now());
  return !stopping_;
}

}  // namespace gramps_mcp
