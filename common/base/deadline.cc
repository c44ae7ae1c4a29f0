#include "common/base/deadline.h"

#include <algorithm>

#include "absl/time/clock.h"

namespace gramps_mcp {

Deadline Deadline::Within(absl::Duration duration) const {
  return Deadline(std::min(time_, absl::Now() + duration), cancelled_);
}

absl::Status Deadline::Check() const {
  if (absl::Now() >= time_) return absl::DeadlineExceededError("The call ran out of time.");
  if (cancelled())
    return absl::CancelledError("The call was cancelled, or the server is stopping.");
  return absl::OkStatus();
}

absl::Status Deadline::Sleep(absl::Duration duration) const {
  const absl::Time end = absl::Now() + duration;
  for (absl::Time now = absl::Now(); now < end; now = absl::Now()) {
    RETURN_IF_ERROR(Check());
    absl::SleepFor(std::min(end - now, kPollInterval));
  }
  return Check();
}

}  // namespace gramps_mcp
