#pragma once

#include <map>
#include <string>

#include "common/base/clock.h"
#include "common/base/mutex.h"
#include "common/base/status.h"

namespace gramps_mcp {

// A token bucket for each key, such as a user or an address: it allows so many actions a minute,
// which may come all at once. Counts in this process alone, in bounded memory. Safe for concurrent
// use.
class RateLimit {
 public:
  // `what` is a plural, such as "registrations". `clock` must outlive this object.
  RateLimit(std::string what, int per_minute, Clock& clock)
      : what_(std::move(what)), cost_(absl::Minutes(1) / per_minute), clock_(clock) {}

  // RESOURCE_EXHAUSTED, with a `RetryAfter`, if the bucket of `key` is empty.
  absl::Status Take(const std::string& key);

 private:
  const std::string what_;
  const absl::Duration cost_;
  Clock& clock_;
  Mutex mutex_;
  // When each key's bucket will be full again.
  std::map<std::string, absl::Time> full_at_ ABSL_GUARDED_BY(mutex_);
};

// RESOURCE_EXHAUSTED, with when to try again.
absl::Status TooMany(std::string_view what, int64_t retry_seconds);

// The value for a Retry-After header that goes with `failure`, in seconds.
std::string RetryAfter(const absl::Status& failure);

}  // namespace gramps_mcp
