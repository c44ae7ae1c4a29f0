#include "common/rpc/stop_signal.h"

namespace gramps_mcp::rpc {

void StopSignal::Raise(absl::Duration grace) {
  Announce();
  if (!raised_.request_stop()) return;
  grace_timer_ = std::jthread([this, grace](const std::stop_token& destroyed) {
    if (Deadline::Never(clock_).Until(destroyed).Sleep(grace).ok()) grace_over_.request_stop();
  });
}

}  // namespace gramps_mcp::rpc
