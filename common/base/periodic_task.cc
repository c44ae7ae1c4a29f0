#include "common/base/periodic_task.h"

namespace gramps_mcp {

PeriodicTask::PeriodicTask(absl::Duration first_pause, Task task)
    : thread_([pause = first_pause, task = std::move(task)](const std::stop_token& stop) mutable {
        const Deadline until_stopped = Deadline::Never().Until(stop);
        while (until_stopped.Sleep(pause).ok()) pause = task(until_stopped);
      }) {}

}  // namespace gramps_mcp
