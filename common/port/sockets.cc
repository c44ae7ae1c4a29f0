#include "common/port/sockets.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

namespace gramps_mcp::port {

WakeEvent::WakeEvent() : descriptor_(eventfd(0, EFD_CLOEXEC)) {}

WakeEvent::~WakeEvent() { close(descriptor_); }

void WakeEvent::Signal() const { eventfd_write(descriptor_, 1); }

bool PeerHasHungUp(int socket) {
  pollfd watched{.fd = socket, .events = POLLRDHUP};
  return poll(&watched, 1, 0) > 0;
}

void AllowOpenFiles(int count) {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = std::max(limit.rlim_cur, std::min<rlim_t>(limit.rlim_max, count));
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace gramps_mcp::port
