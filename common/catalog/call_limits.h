#pragma once

#include <map>
#include <string>

#include "common/base/rate_limit.h"

namespace gramps_mcp::catalog {

// These apply to each process. They are far above what assistants do; they stop a runaway script,
// and keep calls to a backend that hangs from piling up.
struct CallLimitOptions {
  int caller_per_minute = 6000;
  int tree_per_minute = 30'000;
  int caller_at_once = 64;  // In one tree.
  int tree_at_once = 128;
};

// Safe for concurrent use.
class CallLimits {
 public:
  // `clock` must outlive this object.
  CallLimits(const CallLimitOptions& options, Clock& clock)
      : options_(options),
        by_caller_("calls from you", options.caller_per_minute, clock),
        by_tree_("calls to this tree", options.tree_per_minute, clock) {}

  // RESOURCE_EXHAUSTED, at once and with when to try again, or else the call counts as in progress
  // until `Leave`. `kLocalUser` has no rate limit, being the server's only user. `tree`
  // may be empty.
  absl::Status Enter(const std::string& user, const std::string& tree);
  void Leave(const std::string& user, const std::string& tree);

 private:
  struct InProgress {
    int all = 0;
    std::map<std::string, int> by_user;
  };

  const CallLimitOptions options_;
  RateLimit by_caller_;
  RateLimit by_tree_;
  Mutex mutex_;
  std::map<std::string, InProgress> trees_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace gramps_mcp::catalog
