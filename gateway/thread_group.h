#pragma once

#include <functional>

#include "common/base/mutex.h"

namespace gramps_mcp::gateway {

// Runs each task on a thread of its own, so that one that waits never holds up another.
class ThreadGroup {
 public:
  explicit ThreadGroup(int limit) : limit_(limit) {}
  ~ThreadGroup() { AwaitAll(); }

  // False if the limit is reached, or the system has no thread to give.
  bool Start(std::function<void()> task);
  void AwaitAll();

 private:
  const int limit_;
  Mutex mutex_;
  Condition finished_;
  int running_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace gramps_mcp::gateway
