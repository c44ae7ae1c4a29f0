#pragma once

#include <atomic>

#include "absl/time/clock.h"

namespace gramps_mcp::rpc {

// Tells the calls of a process when to wind up. Safe for concurrent use.
class StopSignal {
 public:
  // The process says that it is not ready, but serves whatever still reaches it.
  void Announce() { announced_ = true; }

  // It takes no more work. Reads may go on for `grace`; commits take what they need.
  void Raise(absl::Duration grace) {
    Announce();
    grace_end_ns_ = absl::ToUnixNanos(absl::Now() + grace);
  }

  bool announced() const { return announced_; }
  bool raised() const { return grace_end_ns_ != INT64_MAX; }
  bool grace_is_over() const { return absl::GetCurrentTimeNanos() >= grace_end_ns_; }

 private:
  std::atomic<bool> announced_ = false;
  std::atomic<int64_t> grace_end_ns_ = INT64_MAX;
};

}  // namespace gramps_mcp::rpc
