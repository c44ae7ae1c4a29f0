#pragma once

#include <set>

#include "common/gramps/trees.h"

namespace gramps_mcp {

// Logs in to the trees at start-up, so that faults show early and first calls are quick. A tree
// that this gives up on is still tried whenever a call needs it. Not thread-safe.
class FirstLogins {
 public:
  FirstLogins(const Trees& trees, int attempts);  // `trees` must outlive this object.

  // Tries the trees in turn until one works or `deadline` passes. Fails only if no tree can work
  // without the operator's help.
  absl::Status FindOneThatWorks(const Deadline& deadline);

  // Tries every tree that has not been reached, and fails likewise.
  absl::Status TryAll(const Deadline& deadline);

  // How long to wait before `TryAll` is worth calling again. Infinite if it never is.
  absl::Duration NextPause() const;

 private:
  absl::Status Try(const Deadline& deadline, bool stop_at_first);

  std::vector<Tree*> pending_;
  const int attempts_;
  int rounds_ = 0;
  bool one_works_ = false;
};

}  // namespace gramps_mcp
