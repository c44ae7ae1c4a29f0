#include "gateway/thread_group.h"

#include <system_error>
#include <thread>

namespace gramps_mcp::gateway {

bool ThreadGroup::Start(std::function<void()> task) {
  const MutexLock lock(mutex_);
  if (running_ == limit_) return false;
  try {
    std::thread([this, task = std::move(task)]() mutable {
      std::exchange(task, nullptr)();
      const MutexLock lock(mutex_);
      --running_;
      finished_.NotifyAll();
    }).detach();
  } catch (const std::system_error&) {
    return false;
  }
  ++running_;
  return true;
}

void ThreadGroup::AwaitAll() {
  const MutexLock lock(mutex_);
  while (running_ > 0) finished_.Wait(mutex_);
}

}  // namespace gramps_mcp::gateway
