#include "common/base/clock.h"

#include "absl/base/no_destructor.h"
#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"

namespace gramps_mcp {
namespace {

class RealClock final : public Clock {
 public:
  absl::Time TimeNow() override { return absl::Now(); }

  void SleepUntil(absl::Time time, const std::stop_token& stop) override {
    absl::Notification stopped;
    const std::stop_callback wake(stop, [&stopped] { stopped.Notify(); });
    stopped.WaitForNotificationWithDeadline(time);
  }
};

}  // namespace

Clock& Clock::Real() {
  static absl::NoDestructor<RealClock> clock;
  return *clock;
}

}  // namespace gramps_mcp
