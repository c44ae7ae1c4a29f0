#pragma once

#include <stop_token>

#include "absl/time/time.h"

namespace gramps_mcp {

// The source of time, which tests replace so that they never wait. Safe for concurrent use.
class Clock {
 public:
  // The system's clock, which lives for ever.
  static Clock& Real();

  virtual ~Clock() = default;

  virtual absl::Time TimeNow() = 0;

  // Returns at `time`, or as soon as `stop` is requested.
  virtual void SleepUntil(absl::Time time, const std::stop_token& stop) = 0;

  void Sleep(absl::Duration duration) { SleepUntil(TimeNow() + duration, {}); }
};

}  // namespace gramps_mcp
