#include "write-service/commit/step_checks.h"

#include "write-service/plan/gramps_source.h"
#include "write-service/plan/integrity.h"

namespace gramps_mcp::write_service {
namespace {

constexpr int kLongestRun = 25;
constexpr absl::Duration kLookLifetime = absl::Seconds(1);

}  // namespace

StepChecks::StepChecks(gramps::Tree& tree, const v1::Plan& plan, Clock& clock)
    : tree_(tree), plan_(plan), clock_(clock) {
  for (const v1::Step& step : plan.steps()) {
    for (const v1::RecordChange& change : step.changes()) {
      if (change.before().empty())
        to_be_created_.insert(
            {model::RecordTypeNamed(change.class_name()).value(), change.handle()});
    }
  }
}

Changes StepChecks::ExpectedChanges(int step) const {
  Changes changes = FromStored(plan_.steps(step).changes());
  for (auto& [key, change] : changes) {
    if (!written_.contains(key)) continue;
    change.before = written_.at(key);
    // Gramps chooses the path of a file, so no plan knows it.
    if (change.before.contains(field::kPath) && change.after.contains(field::kPath) &&
        json::Text(change.after[field::kPath]).empty())
      change.after[field::kPath] = change.before[field::kPath];
  }
  return changes;
}

v1::Step StepChecks::Expected(int step) const {
  v1::Step expected = plan_.steps(step);
  *expected.mutable_changes() = ToStored(ExpectedChanges(step));
  return expected;
}

void StepChecks::NoteWritten(const Changes& changes) {
  for (const auto& [key, change] : changes) {
    written_[key] = change.after;
    to_be_created_.erase(key);
  }
}

bool StepChecks::IsCovered(int step) const {
  return step > looked_at_ && step < covered_end_ && clock_.TimeNow() < look_time_ + kLookLifetime;
}

// Only updates of one record each, all different: for those, Gramps' reply tells of any edit that
// came in between.
std::vector<Changes> StepChecks::RunFrom(int step) const {
  const auto is_plain = [&](int index) {
    return index < plan_.steps_size() && plan_.steps(index).kind() == v1::Step::KIND_UPDATE &&
           plan_.steps(index).changes_size() == 1;
  };
  std::vector<Changes> run = {ExpectedChanges(step)};
  if (plan_.steps_size() <= kLongestRun || !is_plain(step)) return run;
  std::set<std::string> paths = {plan_.steps(step).path()};
  for (int next = step + 1;
       next < step + kLongestRun && is_plain(next) && paths.insert(plan_.steps(next).path()).second;
       ++next)
    run.push_back(ExpectedChanges(next));
  return run;
}

absl::StatusOr<std::optional<StepChecks::Obstacle>> StepChecks::FirstObstacle(
    const std::vector<Changes>& run, const std::set<model::RecordKey>& created_later) const {
  // An obstacle is reported to the caller. Recovery has no caller on whose behalf to ask who is
  // living, so a plan made with the living hidden names no record at all.
  const VisibilityLookup hide_all = [](const std::set<model::RecordKey>& /*keys*/) {
    return std::map<model::RecordKey, model::Visibility>();
  };
  ASSIGN_OR_RETURN(const auto source, OpenGrampsSource(tree_, Deadline::Never()));
  Draft draft(*source, plan_.hide_living() ? hide_all : nullptr);
  Changes all;
  for (const Changes& changes : run) Append(all, changes);
  PrefetchForObstacles(draft, all);
  for (int at = 0; at < std::ssize(run); ++at) {
    const std::optional<std::string> reason = ApplyOrFindObstacle(draft, run[at], created_later);
    if (absl::IsInvalidArgument(draft.status()))
      return Obstacle{at, std::string(draft.status().message())};
    RETURN_IF_ERROR(draft.status());
    if (reason) return Obstacle{at, *reason};
  }
  return std::nullopt;
}

absl::StatusOr<std::optional<StepChecks::Obstacle>> StepChecks::Look(int step) {
  const std::vector<Changes> run = RunFrom(step);
  looked_at_ = step;
  covered_end_ = step + static_cast<int>(run.size());
  look_time_ = clock_.TimeNow();
  ASSIGN_OR_RETURN(std::optional<Obstacle> obstacle, FirstObstacle(run, to_be_created_));
  if (obstacle) obstacle->step += step;
  return obstacle;
}

absl::StatusOr<std::optional<std::string>> StepChecks::LookBeforeRollback(
    const Changes& reversal) const {
  ASSIGN_OR_RETURN(const std::optional<Obstacle> obstacle, FirstObstacle({reversal}, {}));
  return obstacle ? std::optional(obstacle->reason) : std::nullopt;
}

}  // namespace gramps_mcp::write_service
