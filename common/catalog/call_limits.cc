#include "common/catalog/call_limits.h"

#include "common/catalog/caller.h"

namespace gramps_mcp::catalog {

absl::Status CallLimits::Enter(const std::string& user, const std::string& tree) {
  if (user != kLocalUser) {
    RETURN_IF_ERROR(by_caller_.Take(user));
    if (!tree.empty()) RETURN_IF_ERROR(by_tree_.Take(tree));
  }
  const MutexLock lock(mutex_);
  InProgress& calls = trees_[tree];
  if (!tree.empty() && calls.all >= options_.tree_at_once) {
    return TooMany("calls to this tree are in progress; its Gramps Web may be slow", 5);
  }
  int& own = calls.by_user[user];
  if (own >= options_.caller_at_once) return TooMany("of your calls are in progress", 5);
  ++own;
  ++calls.all;
  return absl::OkStatus();
}

void CallLimits::Leave(const std::string& user, const std::string& tree) {
  const MutexLock lock(mutex_);
  InProgress& calls = trees_[tree];
  --calls.all;
  if (--calls.by_user[user] == 0) calls.by_user.erase(user);
}

}  // namespace gramps_mcp::catalog
