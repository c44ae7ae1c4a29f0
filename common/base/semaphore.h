#pragma once

#include "common/base/deadline.h"
#include "common/base/mutex.h"

namespace gramps_mcp {

// Lets a fixed number of threads do something at once. Unlike a mutex, it may be held across a
// network call, because those who wait keep their own deadlines.
class Semaphore {
 public:
  struct Release {
    void operator()(Semaphore* semaphore) const;
  };
  using Permit = std::unique_ptr<Semaphore, Release>;

  explicit Semaphore(int count) : free_(count) {}

  // Waits until a permit is free. Destroying the permit gives it back.
  absl::StatusOr<Permit> Take(const Deadline& deadline);

 private:
  Mutex mutex_;
  Condition released_;
  int free_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace gramps_mcp
