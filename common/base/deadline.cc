#include "common/base/deadline.h"

#include <algorithm>

#include "absl/synchronization/mutex.h"

namespace gramps_mcp {

// A stop source that follows both a deadline's token and another.
struct Deadline::EitherStop {
  struct Forward {
    void operator()() const { std::stop_source(target).request_stop(); }

    std::stop_source target;
  };

  EitherStop(const Deadline& deadline, const std::stop_token& other)
      : earlier(deadline.either_),
        on_first(deadline.stop_, Forward{source}),
        on_second(other, Forward{source}) {}

  std::shared_ptr<const EitherStop> earlier;  // Keeps the deadline's own token connected.
  std::stop_source source;
  std::stop_callback<Forward> on_first;
  std::stop_callback<Forward> on_second;
};

Deadline Deadline::By(absl::Time time) const {
  Deadline sooner = *this;
  sooner.time_ = std::min(time_, time);
  return sooner;
}

Deadline Deadline::Until(const std::stop_token& stop) const {
  Deadline derived = *this;
  if (!stop_.stop_possible()) {
    derived.stop_ = stop;
  } else if (stop.stop_possible()) {
    derived.either_ = std::make_shared<EitherStop>(*this, stop);
    derived.stop_ = derived.either_->source.get_token();
  }
  return derived;
}

absl::Status Deadline::Check() const {
  if (now() >= time_) return absl::DeadlineExceededError("The call ran out of time.");
  if (cancelled())
    return absl::CancelledError("The call was cancelled, or the server is stopping.");
  return absl::OkStatus();
}

absl::Status Deadline::Sleep(absl::Duration duration) const {
  const absl::Time end = std::min(time_, now() + duration);
  while (!cancelled() && now() < end) clock_->SleepUntil(end, stop_);
  return Check();
}

}  // namespace gramps_mcp
