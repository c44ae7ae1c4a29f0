#include "cli/first_logins.h"

#include <random>

#include "common/base/log.h"

namespace gramps_mcp {

FirstLogins::FirstLogins(const Trees& trees, int attempts) : attempts_(attempts) {
  for (const auto& tree : trees.all()) pending_.push_back(tree.get());
}

absl::Status FirstLogins::FindOneThatWorks(const Deadline& deadline) { return Try(deadline, true); }

absl::Status FirstLogins::TryAll(const Deadline& deadline) {
  ++rounds_;
  return Try(deadline, false);
}

absl::Status FirstLogins::Try(const Deadline& deadline, bool stop_at_first) {
  for (Tree*& tree : pending_) {
    if (!deadline.Check().ok() || (stop_at_first && one_works_)) break;
    const absl::Status login = tree->LogIn(deadline).status();
    if (login.ok()) {
      Log(Level::kInfo, "Logged in to tree ", tree->id());
      one_works_ = true;
      tree = nullptr;
    } else if (absl::IsFailedPrecondition(login)) {
      Log(Level::kError, login.message());
      tree = nullptr;
    } else if (!stop_at_first && !deadline.cancelled()) {
      Log(Level::kWarning, "Tree ", tree->id(), ", try ", rounds_, " of ", attempts_, ": ",
          login.message());
    }
  }
  std::erase(pending_, nullptr);
  if (one_works_ || !pending_.empty()) return absl::OkStatus();
  return absl::FailedPreconditionError(
      "No tree can be used. `gramps-mcp doctor` says how to mend each.");
}

absl::Duration FirstLogins::NextPause() const {
  if (pending_.empty() || rounds_ >= attempts_) return absl::InfiniteDuration();
  const absl::Duration backoff =
      std::min(absl::Seconds(1 << std::min(rounds_, 5)), absl::Seconds(30));
  return backoff + absl::Milliseconds(std::random_device()() % 500);
}

}  // namespace gramps_mcp
