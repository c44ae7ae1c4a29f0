#pragma once

#include <memory>
#include <stop_token>

#include "absl/time/time.h"
#include "common/base/clock.h"
#include "common/base/status.h"

namespace gramps_mcp {

// Says when work stops being wanted: at a time, or as soon as it is cancelled. Cheap to copy, and
// safe for concurrent use.
//
// A deadline carries the clock that it is measured by, and passes it on to those derived from it.
// That is the system's clock unless another is given, which must then outlive them all.
class Deadline {
 public:
  // How often to look at something that gives no notice of a change, such as a key in the Store.
  static constexpr absl::Duration kPollInterval = absl::Milliseconds(50);

  static Deadline Never(Clock& clock = Clock::Real()) { return Deadline(clock); }
  static Deadline In(absl::Duration duration, Clock& clock = Clock::Real()) {
    return Never(clock).Within(duration);
  }

  // This deadline, or `time` if that is sooner.
  Deadline By(absl::Time time) const;

  // This deadline, or `duration` from now if that is sooner.
  Deadline Within(absl::Duration duration) const { return By(now() + duration); }

  // This deadline, which `stop` cancels as well.
  Deadline Until(const std::stop_token& stop) const;

  absl::Time time() const { return time_; }
  absl::Time now() const { return clock_->TimeNow(); }
  absl::Duration remaining() const { return time_ - now(); }  // Negative once it has passed.

  bool cancelled() const { return stop_.stop_requested(); }
  // A blocking operation registers a `std::stop_callback` on this to wake itself.
  const std::stop_token& stop_token() const { return stop_; }

  // CANCELLED or DEADLINE_EXCEEDED once the work is no longer wanted.
  absl::Status Check() const;

  // Sleeps on the deadline's clock, but fails as soon as `Check` does.
  absl::Status Sleep(absl::Duration duration) const;

 private:
  struct EitherStop;

  explicit Deadline(Clock& clock) : clock_(&clock) {}

  Clock* clock_;
  absl::Time time_ = absl::InfiniteFuture();
  std::stop_token stop_;
  std::shared_ptr<const EitherStop> either_;  // Set if `stop_` follows two other tokens.
};

}  // namespace gramps_mcp
