#pragma once

#include "common/base/clock.h"
#include "common/gramps/tree.h"
#include "common/uploads/uploads.h"
#include "write-service/commit/journal.h"
#include "write-service/commit/lease.h"
#include "write-service/commit/options.h"
#include "write-service/commit/step_checks.h"

namespace gramps_mcp::write_service {

// Takes one stored journal to its outcome, under the tree's lease. Each request is recorded before
// it is sent and again when its result is known, so another driver can go on from any point.
// No client's deadline or cancellation applies. All references must outlive this object.
class Driver {
 public:
  enum class Mode {
    kCommit,   // Sends the plan's steps.
    kRecover,  // Sends no further step: what is incomplete is rolled back.
  };

  Driver(gramps::Tree& tree, Lease& lease, const uploads::Uploads& uploads, Clock& clock,
         const CommitOptions& options, v1::Journal journal, Mode mode)
      : tree_(tree),
        lease_(lease),
        uploads_(uploads),
        clock_(clock),
        options_(options),
        journal_(std::move(journal)),
        mode_(mode) {}

  // OK once the journal has its outcome. ABORTED if the lease was lost. Any other failure, after
  // trying for `retry_period`, says what keeps the set unsettled.
  absl::Status Settle(absl::Duration retry_period);

  const v1::Journal& journal() const { return journal_; }

 private:
  absl::Status Advance();
  absl::Status SendNextStep();
  absl::Status Finish();
  absl::Status RollBack();
  absl::Status Send(v1::Attempt attempt);
  absl::Status ResolveDoubt();
  absl::StatusOr<int64_t> NewestHistoryId();
  void RecordWritten(const Changes& changes);
  void RecordNotWritten(std::string_view error);
  void Fail(int step, std::string_view reason);
  absl::Status Save();
  v1::Attempt& last() { return *journal_.mutable_attempts()->rbegin(); }

  gramps::Tree& tree_;
  Lease& lease_;
  const uploads::Uploads uploads_;
  Clock& clock_;
  const CommitOptions& options_;
  v1::Journal journal_;
  const Mode mode_;
  StepChecks checks_{tree_, journal_.plan(), clock_};
  bool unsaved_ = false;
};

}  // namespace gramps_mcp::write_service
