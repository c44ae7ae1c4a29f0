#include "cli/first_logins.h"

#include <random>

#include "common/base/log.h"
#include "common/base/parallel.h"

namespace gramps_mcp::cli {

FirstLogins::FirstLogins(const gramps::Trees& trees, int attempts)
    : trees_(trees), list_(trees.List()), hopeful_(list_->by_backend), attempts_(attempts) {}

absl::Status FirstLogins::Try(const Deadline& deadline) {
  // An operator who has no trees yet, or has just changed them, needs no verdict on the old ones.
  if (list_->all.empty() || trees_.List() != list_) settled_.request_stop();
  ++rounds_;
  const Deadline until_settled = deadline.Until(settled_.get_token());
  InParallel(hopeful_, [&](std::vector<gramps::Tree*>& neighbours) {
    bool backend_answers = true;
    std::erase_if(neighbours, [&](gramps::Tree* tree) {
      if (!backend_answers || !until_settled.Check().ok()) return false;
      const absl::Status login = tree->LogIn(until_settled).status();
      if (absl::IsFailedPrecondition(login)) return true;  // The tree has logged why.
      backend_answers = login.ok();
      if (login.ok()) {
        Log(Level::kInfo, "Logged in to tree ", tree->id());
        settled_.request_stop();
      } else if (!until_settled.cancelled()) {
        Log(Level::kWarning, "Tree ", tree->id(), ", try ", rounds_, " of ", attempts_, ": ",
            login.message());
      }
      return false;
    });
  });
  std::erase(hopeful_, std::vector<gramps::Tree*>());
  if (settled_.stop_requested() || !hopeful_.empty() || trees_.List() != list_)
    return absl::OkStatus();
  return absl::FailedPreconditionError(
      "No tree can be used. `gramps-mcp doctor` says how to mend each.");
}

absl::Duration FirstLogins::NextPause() const {
  if (settled_.stop_requested() || hopeful_.empty() || rounds_ >= attempts_)
    return absl::InfiniteDuration();
  const absl::Duration backoff =
      std::min(absl::Seconds(1 << std::min(rounds_, 5)), absl::Seconds(30));
  return backoff + absl::Milliseconds(std::random_device()() % 500);
}

}  // namespace gramps_mcp::cli
