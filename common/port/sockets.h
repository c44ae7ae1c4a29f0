#pragma once

namespace gramps_mcp::port {

// A file descriptor that stays readable once it is signalled, to wake threads that are in `poll`.
class WakeEvent {
 public:
  WakeEvent();
  WakeEvent(const WakeEvent&) = delete;
  WakeEvent& operator=(const WakeEvent&) = delete;
  ~WakeEvent();

  void Signal() const;
  int descriptor() const { return descriptor_; }

 private:
  const int descriptor_;
};

// Whether the other end of `socket` has closed it, even if bytes are still unread. Never blocks.
bool PeerHasHungUp(int socket);

// Raises the process's limit on open files to `count`, or as near to it as the system allows.
void AllowOpenFiles(int count);

}  // namespace gramps_mcp::port
