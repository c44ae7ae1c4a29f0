#pragma once

#include "absl/time/time.h"

namespace gramps_mcp::write_service {

struct CommitOptions {
  // How long a write request may take. It is never sent later than this after being journalled.
  absl::Duration timeout = absl::Seconds(50);
  // How long a tree stays locked after its writer stops renewing the lease.
  absl::Duration lease = absl::Seconds(15);
  // The quiet period: how long after we gave up on a request Gramps might still carry it out.
  absl::Duration quiet = absl::Seconds(120);
  // How long a call keeps trying to settle a set before it leaves that to the background.
  absl::Duration retry_period = absl::Seconds(8);
};

}  // namespace gramps_mcp::write_service
