#pragma once

#include <atomic>
#include <functional>
#include <thread>

#include "common/base/deadline.h"
#include "common/base/mutex.h"

namespace gramps_mcp {

// Runs a task on its own thread, again and again, until destroyed.
class Background {
 public:
  // Returns how long to pause before its next run. Its deadline is cancelled on destruction.
  using Task = std::function<absl::Duration(const Deadline&)>;

  Background(absl::Duration first_pause, Task task);
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background();  // Waits for a run in progress.

 private:
  bool Pause(absl::Duration duration);

  Mutex mutex_;
  Condition stop_requested_;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace gramps_mcp
