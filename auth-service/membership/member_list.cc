#include "auth-service/membership/member_list.h"

#include "absl/cleanup/cleanup.h"
#include "auth-service/membership/email.h"
#include "auth-service/membership/standing.h"
#include "common/base/log.h"
#include "common/base/text.h"

namespace gramps_mcp {
namespace {

// How long others wait for a process that is asking Gramps, since it may have died.
constexpr absl::Duration kTurnToAsk = absl::Seconds(4);

absl::StatusOr<v1::MemberList> AskForMembers(Tree& tree, const Deadline& deadline) {
  ASSIGN_OR_RETURN(const Account account, tree.LogIn(deadline));
  v1::MemberList list;
  if (!MayListUsers(account)) {
    Log(Level::kWarning, "Only GRAMPS_MCP_ADMIN_EMAILS can use the tree ", Quote(tree.id()),
        ": to see its users, its account must be an Owner and log in with a password.");
    return list;
  }
  // An Admin is shown everybody. A user without a tree belongs to this one if it is the only one.
  bool treeless_belong = true;
  if (account.permissions.contains("ViewOtherTreeUser")) {
    ASSIGN_OR_RETURN(const Json about, FetchJson(tree, {.path = "/metadata/"}, deadline));
    treeless_belong = At(about, "server", "multi_tree") == false;
  }
  ASSIGN_OR_RETURN(const Json users, FetchJson(tree, {.path = "/users/"}, deadline));
  if (!users.is_array()) return absl::UnavailableError("Gramps did not answer with its users.");
  for (const Json& user : users) {
    const std::string email = CanonicalEmail(Text(At(user, "email")));
    const std::string& home = Text(At(user, "tree"));
    const int64_t role = Integer(At(user, "role"), -1);
    if (email.empty() || role < 0 || role > static_cast<int>(GrampsRole::kAdmin)) continue;
    if (home.empty() ? !treeless_belong : home != account.gramps_tree) continue;
    int32_t& highest = (*list.mutable_roles())[email];
    highest = std::max(highest, static_cast<int32_t>(role));
  }
  return list;
}

absl::Status Renew(Tree& tree, Store& store, absl::Clock& clock, absl::Duration lifetime,
                   const Deadline& deadline, std::optional<v1::MemberList>& newest) {
  const StoreKey stored{Collection::OfTree(tree.id(), "members"), "list"};
  const StoreKey turn{stored.collection, "asking"};
  const absl::Time too_old = clock.TimeNow() - lifetime;
  const auto load_fresh = [&] {
    absl::StatusOr<v1::MemberList> list = Load<v1::MemberList>(store, stored);
    if (list.ok()) newest = *std::move(list);
    return newest && absl::FromUnixMillis(newest->fetch_time_ms()) > too_old;
  };
  while (true) {
    if (load_fresh()) return absl::OkStatus();
    const absl::Status taken = store.Apply(Batch().RequireAbsent(turn).Put(turn, "", kTurnToAsk));
    if (taken.ok()) break;
    RETURN_IF_ERROR(absl::IsAborted(taken) ? deadline.Sleep(Deadline::kPollInterval) : taken);
  }
  const absl::Cleanup end_turn = [&] { store.Apply(Batch().Delete(turn)).IgnoreError(); };
  if (load_fresh()) return absl::OkStatus();  // The last turn may have ended just now.
  const absl::Time asked = clock.TimeNow();
  ASSIGN_OR_RETURN(newest, AskForMembers(tree, deadline));
  newest->set_fetch_time_ms(absl::ToUnixMillis(asked));
  return store.Apply(
      Batch().Put(stored, newest->SerializeAsString(), lifetime + kMemberListAfterlife));
}

}  // namespace

TreeConfig ForListingUsers(TreeConfig config) {
  if (config.sync_token.empty() || config.username.empty() || config.password.empty()) {
    return config;
  }
  config.sync_token.clear();
  config.origin = "the user name and password beside " + config.origin;
  return config;
}

bool MayListUsers(const Account& account) { return account.permissions.contains("ViewOtherUser"); }

MemberListLookup LookUpMembers(Tree& tree, Store& store, absl::Clock& clock,
                               absl::Duration lifetime, const Deadline& deadline) {
  MemberListLookup lookup;
  lookup.status = Renew(tree, store, clock, lifetime, deadline, lookup.list);
  return lookup;
}

}  // namespace gramps_mcp
