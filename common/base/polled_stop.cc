#include "common/base/polled_stop.h"

#include <thread>
#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "common/base/mutex.h"

namespace gramps_mcp {

class PolledStop::Poller {
 public:
  // Never destroyed, since calls may still be ending while the process exits.
  static Poller& Get() {
    static absl::NoDestructor<Poller> poller;
    return *poller;
  }

  Poller() { std::thread(&Poller::Run, this).detach(); }

  void Add(PolledStop& stop) {
    const MutexLock lock(mutex_);
    stop.position_ = watched_.insert(watched_.end(), &stop);
    if (!std::exchange(in_demand_, true)) demanded_.NotifyOne();
  }

  void Remove(const PolledStop& stop) {
    const MutexLock lock(mutex_);
    watched_.erase(stop.position_);
  }

 private:
  void Run() {
    while (true) {
      AwaitDemand();
      std::this_thread::sleep_for(std::chrono::milliseconds(25));
      // The stop callbacks run without the lock, so that they cannot hold up other calls.
      for (std::stop_source& source : Poll()) source.request_stop();
    }
  }

  void AwaitDemand() {
    const MutexLock lock(mutex_);
    while (!in_demand_) demanded_.Wait(mutex_);
  }

  std::vector<std::stop_source> Poll() {
    std::vector<std::stop_source> due;
    const MutexLock lock(mutex_);
    for (PolledStop* stop : watched_) {
      if (std::exchange(stop->is_new_, false) || stop->source_.stop_requested()) continue;
      if (stop->has_happened_()) due.push_back(stop->source_);
    }
    in_demand_ = !watched_.empty();
    return due;
  }

  Mutex mutex_;
  Condition demanded_;
  std::list<PolledStop*> watched_ ABSL_GUARDED_BY(mutex_);
  // Only a poll clears this, so calls wake the thread at most once between two polls.
  bool in_demand_ ABSL_GUARDED_BY(mutex_) = false;
};

PolledStop::PolledStop(std::function<bool()> has_happened)
    : has_happened_(std::move(has_happened)) {
  Poller::Get().Add(*this);
}

PolledStop::~PolledStop() { Poller::Get().Remove(*this); }

}  // namespace gramps_mcp
