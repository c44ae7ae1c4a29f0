#pragma once

#include <functional>
#include <list>
#include <stop_token>

namespace gramps_mcp {

// Turns an event that gives no notice, such as a peer hanging up, into a stop token.
//
// One thread polls for the whole process, and sleeps while there is nothing to poll. An object is
// first polled when it is 25 to 50 ms old and then every 25 ms, so short calls never are.
class PolledStop {
 public:
  // `has_happened` runs on that thread until it returns true or this object is destroyed. It must
  // not block.
  explicit PolledStop(std::function<bool()> has_happened);
  PolledStop(const PolledStop&) = delete;
  PolledStop& operator=(const PolledStop&) = delete;
  ~PolledStop();

  std::stop_token token() const { return source_.get_token(); }

 private:
  class Poller;

  const std::function<bool()> has_happened_;
  std::stop_source source_;
  // These two belong to the poller, and are guarded by its mutex.
  std::list<PolledStop*>::iterator position_;
  bool is_new_ = true;
};

}  // namespace gramps_mcp
