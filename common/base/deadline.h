#pragma once

#include <functional>

#include "absl/time/time.h"
#include "common/base/status.h"

namespace gramps_mcp {

// Says when work stops being wanted: at a time, or as soon as its caller gives up.
class Deadline {
 public:
  // How long a blocking operation may go without looking at `cancelled()`.
  static constexpr absl::Duration kPollInterval = absl::Milliseconds(50);

  static Deadline Never() { return Deadline(absl::InfiniteFuture()); }
  static Deadline In(absl::Duration duration) { return Never().Within(duration); }

  explicit Deadline(absl::Time time, std::function<bool()> cancelled = nullptr)
      : time_(time), cancelled_(std::move(cancelled)) {}

  // This deadline, or `duration` from now if that is sooner.
  Deadline Within(absl::Duration duration) const;

  absl::Time time() const { return time_; }
  bool cancelled() const { return cancelled_ && cancelled_(); }

  // CANCELLED or DEADLINE_EXCEEDED once the work is no longer wanted.
  absl::Status Check() const;

  // Sleeps, but fails as soon as `Check` does.
  absl::Status Sleep(absl::Duration duration) const;

 private:
  absl::Time time_;
  std::function<bool()> cancelled_;
};

}  // namespace gramps_mcp
