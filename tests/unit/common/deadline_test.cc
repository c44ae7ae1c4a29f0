#include "common/base/deadline.h"

#include <future>
#include <semaphore>

#include "common/base/periodic_task.h"
#include "common/base/polled_stop.h"
#include "common/base/semaphore.h"
#include "common/rpc/stop_signal.h"
#include "tests/support/test_support.h"

namespace gramps_mcp {
namespace {

class DeadlineTest : public testing::Test {
 protected:
  absl::Duration Elapsed() { return clock_.TimeNow() - start_; }

  TestClock clock_;
  const absl::Time start_ = clock_.TimeNow();
  std::stop_source stop_;
};

TEST_F(DeadlineTest, PassesByItsOwnClock) {
  const Deadline deadline = Deadline::In(absl::Seconds(2), clock_);
  clock_.Sleep(absl::Milliseconds(1999));
  EXPECT_THAT(deadline.Check(), IsOk());
  EXPECT_EQ(deadline.remaining(), absl::Milliseconds(1));
  clock_.Sleep(absl::Milliseconds(1));
  EXPECT_TRUE(absl::IsDeadlineExceeded(deadline.Check()));
  EXPECT_FALSE(deadline.cancelled());
}

TEST_F(DeadlineTest, CanOnlyBeShortened) {
  const Deadline deadline = Deadline::In(absl::Seconds(2), clock_);
  EXPECT_EQ(deadline.Within(absl::Seconds(1)).remaining(), absl::Seconds(1));
  EXPECT_EQ(deadline.Within(absl::Seconds(3)).remaining(), absl::Seconds(2));
  EXPECT_EQ(deadline.By(absl::InfiniteFuture()).remaining(), absl::Seconds(2));
}

TEST_F(DeadlineTest, AnyOfItsTokensCancelsIt) {
  for (size_t stopped = 0; stopped < 3; ++stopped) {
    std::array<std::stop_source, 3> sources;
    Deadline deadline = Deadline::Never(clock_);
    for (const std::stop_source& source : sources)
      deadline = deadline.Until(source.get_token()).Within(absl::Hours(1));
    EXPECT_THAT(deadline.Check(), IsOk());
    sources[stopped].request_stop();
    EXPECT_TRUE(absl::IsCancelled(deadline.Check())) << stopped;
  }
}

TEST_F(DeadlineTest, CancellationDoesNotReachTheDeadlineThatItCameFrom) {
  const std::stop_source outer_stop;
  const Deadline outer = Deadline::Never(clock_).Until(outer_stop.get_token());
  const Deadline inner = outer.Until(stop_.get_token());
  stop_.request_stop();
  EXPECT_TRUE(inner.cancelled());
  EXPECT_FALSE(outer.cancelled());
}

TEST_F(DeadlineTest, StaysCancelledWhenGivenAnotherToken) {
  stop_.request_stop();
  const std::stop_source other;
  const Deadline deadline = Deadline::Never(clock_).Until(stop_.get_token());
  EXPECT_TRUE(deadline.Until(other.get_token()).cancelled());
  EXPECT_TRUE(deadline.Until(std::stop_token()).cancelled());
}

TEST_F(DeadlineTest, SleepEndsAtTheDeadlineAtTheLatest) {
  const Deadline deadline = Deadline::In(absl::Seconds(5), clock_);
  EXPECT_THAT(deadline.Sleep(absl::Seconds(3)), IsOk());
  EXPECT_EQ(Elapsed(), absl::Seconds(3));
  EXPECT_THAT(deadline.Sleep(absl::Seconds(3)), FailsWith("out of time"));
  EXPECT_EQ(Elapsed(), absl::Seconds(5));
}

TEST_F(DeadlineTest, PolledStopWakesEndlessSleepAndWaitForPermit) {
  Semaphore semaphore(0);
  const PolledStop polled([] { return true; });
  const Deadline deadline = Deadline::Never().Until(polled.token());
  auto permit = std::async(std::launch::async, [&] { return semaphore.Take(deadline).status(); });
  EXPECT_THAT(deadline.Sleep(absl::InfiniteDuration()), FailsWith("cancelled"));
  EXPECT_THAT(permit.get(), FailsWith("cancelled"));
}

TEST_F(DeadlineTest, SemaphorePassesItsPermitOn) {
  Semaphore semaphore(1);
  Semaphore::Permit permit = Must(semaphore.Take(Deadline::Never()));
  EXPECT_THAT(semaphore.Take(Deadline::In(absl::Milliseconds(1))).status(),
              FailsWith("out of time"));
  auto next =
      std::async(std::launch::async, [&] { return semaphore.Take(Deadline::Never()).status(); });
  permit.reset();
  EXPECT_THAT(next.get(), IsOk());
}

TEST_F(DeadlineTest, PeriodicTaskRepeatsAndIsCancelledOnDestruction) {
  std::binary_semaphore in_third_run(0);
  int runs = 0;
  absl::Status end;
  {
    const PeriodicTask task(absl::ZeroDuration(), [&](const Deadline& until_stopped) {
      if (++runs == 3) {
        in_third_run.release();
        end = until_stopped.Sleep(absl::InfiniteDuration());
      }
      return absl::ZeroDuration();
    });
    in_third_run.acquire();
  }
  EXPECT_EQ(runs, 3);
  EXPECT_THAT(end, FailsWith("cancelled"));
}

TEST_F(DeadlineTest, StopSignalCancelsOnceItsGraceHasPassed) {
  rpc::StopSignal stop(clock_);
  stop.Announce();
  EXPECT_FALSE(stop.raised());
  stop.Raise(absl::Seconds(3));
  EXPECT_TRUE(stop.on_raised().stop_requested());
  const Deadline in_real_time = Deadline::Never().Until(stop.EndOfGrace().stop_token());
  EXPECT_THAT(in_real_time.Sleep(absl::InfiniteDuration()), FailsWith("stopping"));
  EXPECT_TRUE(stop.grace_is_over());
  EXPECT_EQ(Elapsed(), absl::Seconds(3));
}

}  // namespace
}  // namespace gramps_mcp
