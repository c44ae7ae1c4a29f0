#pragma once

#include <functional>
#include <thread>

#include "common/base/deadline.h"

namespace gramps_mcp {

// Runs a task on its own thread, again and again, until destroyed. The destructor waits for a run
// in progress. Pauses take real time, because on a clock that skips sleeps the task would spin.
class PeriodicTask {
 public:
  // Returns how long to pause before its next run. Its deadline is cancelled on destruction.
  using Task = std::function<absl::Duration(const Deadline&)>;

  PeriodicTask(absl::Duration first_pause, Task task);

 private:
  std::jthread thread_;
};

}  // namespace gramps_mcp
