#pragma once

#include <map>
#include <string>

#include "absl/time/clock_interface.h"
#include "common/base/mutex.h"
#include "common/base/status.h"

namespace gramps_mcp {

// Lets each of many parties do something so many times a minute, all at once if they like. Counts
// in this process alone, in bounded memory. Safe for concurrent use.
class RateLimit {
 public:
  // `what` is a plural, such as "registrations". `clock` must outlive this object.
  RateLimit(std::string what, int per_minute, absl::Clock& clock)
      : what_(std::move(what)), cost_(absl::Minutes(1) / per_minute), clock_(clock) {}

  // RESOURCE_EXHAUSTED, with a `RetryAfter`, if `party` has had its share.
  absl::Status Take(const std::string& party);

 private:
  const std::string what_;
  const absl::Duration cost_;
  absl::Clock& clock_;
  Mutex mutex_;
  // When each party's share will be whole again.
  std::map<std::string, absl::Time> rested_ ABSL_GUARDED_BY(mutex_);
};

// RESOURCE_EXHAUSTED, with when to try again.
absl::Status TooMany(std::string_view what, int64_t retry_seconds);

// The seconds after which what failed so is worth trying again.
std::string RetryAfter(const absl::Status& failure);

}  // namespace gramps_mcp
