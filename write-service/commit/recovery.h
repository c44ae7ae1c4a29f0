#pragma once

#include <future>
#include <map>
#include <string>

#include "common/base/periodic_task.h"
#include "write-service/commit/committer.h"

namespace gramps_mcp::write_service {

// While it lives, settles in the background the sets that any process left unfinished.
class Recovery {
 public:
  explicit Recovery(Committer& committer);  // `committer` must outlive this object.

 private:
  // A thread for each tree, so that a backend that hangs does not hold up the others.
  std::map<std::string, std::future<void>> in_progress_;
  PeriodicTask scanning_;
};

}  // namespace gramps_mcp::write_service
