#pragma once

#include <atomic>
#include <list>
#include <thread>

#include "auth-service/membership/standing.h"
#include "auth-service/options.h"
#include "common/gramps/trees.h"
#include "gramps_mcp/v1/credentials.pb.h"

namespace gramps_mcp {

// Knows who has which role in which tree. Lists are renewed when a call finds them old, each on its
// own thread, so that one tree's backend holds up no other tree's people for long. Safe for
// concurrent use. All references must outlive it.
class Membership {
 public:
  Membership(const Trees& trees, Store& store, absl::Clock& clock, const AuthOptions& options);
  ~Membership() { stopping_ = true; }

  // `email` is canonical. If `among` names trees, the others are left out.
  Standing StandingOf(const std::string& email, const std::vector<std::string>& among,
                      const Deadline& deadline);

 private:
  struct Roster {
    bool Lists(const std::string& email) const { return list && list->roles().contains(email); }

    Tree& tree;
    std::optional<v1::MemberList> list;
    std::optional<absl::Time> renewing_since;
    std::optional<absl::Time> failure_time;  // Of the last renewal, if it failed.
    std::jthread renewer;
  };

  absl::Duration AgeOf(const Roster& roster) const;
  bool IsUsable(const Roster& roster) const;
  void MaybeRenew(Roster& roster) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::Duration PatienceWith(const Roster& roster, bool needed) const;

  Store& store_;
  absl::Clock& clock_;
  const AuthOptions& options_;
  std::atomic<bool> stopping_ = false;
  Mutex mutex_;
  Condition renewed_;
  std::list<Roster> rosters_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace gramps_mcp
