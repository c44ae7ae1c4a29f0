#pragma once

#include <atomic>
#include <stop_token>
#include <thread>

#include "common/base/deadline.h"

namespace gramps_mcp::rpc {

// The stages of a graceful shutdown: announced, raised, and the end of the grace period. Safe for
// concurrent use.
class StopSignal {
 public:
  explicit StopSignal(Clock& clock) : clock_(clock) {}  // `clock` must outlive this object.

  // From now on the process reports that it is not ready, but serves whatever still reaches it.
  void Announce() { announced_ = true; }

  // From now on the process takes no more work. Reads may go on for `grace`; commits take what they
  // need. Only the first call counts.
  void Raise(absl::Duration grace);

  bool announced() const { return announced_; }
  bool raised() const { return raised_.stop_requested(); }
  bool grace_is_over() const { return grace_over_.stop_requested(); }

  std::stop_token on_raised() const { return raised_.get_token(); }

  // A deadline on the process's clock, which is cancelled when the grace period ends.
  Deadline EndOfGrace() const { return Deadline::Never(clock_).Until(grace_over_.get_token()); }

 private:
  Clock& clock_;
  std::atomic<bool> announced_ = false;
  std::stop_source raised_;
  std::stop_source grace_over_;
  std::jthread grace_timer_;
};

}  // namespace gramps_mcp::rpc
