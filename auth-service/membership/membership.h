#pragma once

#include <atomic>
#include <deque>
#include <future>
#include <list>

#include "auth-service/membership/user_roles.h"
#include "auth-service/options.h"
#include "common/gramps/trees.h"
#include "gramps_mcp/v1/credentials.pb.h"

namespace gramps_mcp::auth_service {

// Knows who has which role in which tree. Lists are renewed when a call finds them old: those that
// name the caller at once, and the others one at a time for each backend. So neither a backend that
// hangs nor a hundred other trees hold a caller up. Safe for concurrent use. All references must
// outlive it.
class Membership {
 public:
  Membership(const gramps::Trees& trees, store::Store& store, Clock& clock,
             const AuthOptions& options)
      : trees_(trees), store_(store), clock_(clock), options_(options) {}
  ~Membership() { stopping_.request_stop(); }

  // `email` is canonical. If `among` names trees, the others are left out.
  UserRoles RolesOf(const std::string& email, const std::vector<std::string>& among,
                    const Deadline& deadline);

  // Lets go of the trees that have been removed.
  void FollowTrees();

 private:
  struct TreeMembers {
    enum class State { kIdle, kQueued, kRenewing };

    bool Lists(const std::string& email) const { return list && list->roles().contains(email); }

    const gramps::SharedTree tree;
    std::optional<v1::MemberList>
        list;  // Kept when it is too old to use, to tell whose calls should renew it.
    State state = State::kIdle;
    absl::Time state_time;
    int64_t renewals = 0;
    std::optional<absl::Time> failure_time;  // Of the last renewal, if it failed.
    bool refused = false;  // Whether that failure needs the operator, as a wrong password does.
  };
  using SharedMembers = std::shared_ptr<TreeMembers>;

  std::vector<SharedMembers> MembersOfTrees(const std::vector<std::string>& among)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::Duration AgeOf(const TreeMembers& members) const;
  bool IsUsable(const TreeMembers& members) const;
  void MaybeRenew(const SharedMembers& members, bool at_once) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void RenewQueued(const gramps::Backend* backend);
  void Renew(const SharedMembers& members);
  absl::Duration LongestWaitFor(const TreeMembers& members, bool needed, bool few_trees) const;

  const gramps::Trees& trees_;
  store::Store& store_;
  Clock& clock_;
  const AuthOptions& options_;
  std::stop_source stopping_;
  Mutex mutex_;
  Condition renewed_;
  std::shared_ptr<const gramps::TreeList> tree_list_ ABSL_GUARDED_BY(mutex_);
  std::vector<SharedMembers> all_members_ ABSL_GUARDED_BY(mutex_);  // One for each of `tree_list_`.
  // A backend is here while a thread works through its queue.
  std::map<const gramps::Backend*, std::deque<SharedMembers>> queues_ ABSL_GUARDED_BY(mutex_);
  std::list<std::future<void>> threads_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace gramps_mcp::auth_service
