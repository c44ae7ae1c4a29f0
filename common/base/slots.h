#pragma once

#include "common/base/deadline.h"
#include "common/base/mutex.h"

namespace gramps_mcp {

// Lets a fixed number of threads do something at once. Unlike a mutex, it may be held across a
// network call, because those who wait keep their own deadlines.
class Slots {
 public:
  struct Release {
    void operator()(Slots* slots) const;
  };
  using Slot = std::unique_ptr<Slots, Release>;

  explicit Slots(int count) : free_(count) {}

  absl::StatusOr<Slot> Take(const Deadline& deadline);

 private:
  Mutex mutex_;
  Condition released_;
  int free_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace gramps_mcp
