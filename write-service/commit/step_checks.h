#pragma once

#include <optional>

#include "common/base/clock.h"
#include "common/gramps/tree.h"
#include "write-service/plan/changes.h"

namespace gramps_mcp::write_service {

// Looks, just before a request is sent, whether the tree still allows it. All references must
// outlive this object.
class StepChecks {
 public:
  struct Obstacle {
    int step;
    std::string reason;
  };

  StepChecks(gramps::Tree& tree, const v1::Plan& plan, Clock& clock);

  // The plan's step, in which each record that an earlier one wrote is as Gramps reported it then.
  v1::Step Expected(int step) const;
  void NoteWritten(const Changes& changes);

  // Whether the look for an earlier step has just covered this one.
  bool IsCovered(int step) const;

  // In a long set, a look also covers the next few updates, since it costs about as much as one.
  absl::StatusOr<std::optional<Obstacle>> Look(int step);

  // Why a rollback cannot be sent, if it cannot.
  absl::StatusOr<std::optional<std::string>> LookBeforeRollback(const Changes& reversal) const;

 private:
  Changes ExpectedChanges(int step) const;
  std::vector<Changes> RunFrom(int step) const;
  absl::StatusOr<std::optional<Obstacle>> FirstObstacle(
      const std::vector<Changes>& run, const std::set<model::RecordKey>& created_later) const;

  gramps::Tree& tree_;
  const v1::Plan& plan_;
  Clock& clock_;
  std::map<model::RecordKey, Json> written_;
  // A new person may refer to a family that a later step creates.
  std::set<model::RecordKey> to_be_created_;
  int looked_at_ = 0;
  int covered_end_ = 0;
  absl::Time look_time_;
};

}  // namespace gramps_mcp::write_service
