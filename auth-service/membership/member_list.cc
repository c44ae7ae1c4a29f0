#include "auth-service/membership/member_list.h"

#include "auth-service/membership/email.h"
#include "auth-service/membership/user_roles.h"
#include "common/base/crypto.h"
#include "common/base/log.h"
#include "common/base/text.h"
#include "common/store/single_flight.h"

namespace gramps_mcp::auth_service {
namespace {

// An expired list is kept, because it tells which trees to ask first about a person.
constexpr absl::Duration kMemberListRetention = absl::Hours(24 * 30);

store::StoreKey MembersKey(const gramps::Tree& tree, std::string name) {
  // A list that was made with other roles from the settings must not be used.
  if (!tree.config().roles.empty())
    absl::StrAppend(&name, "-", Sha256Hex(Dump(tree.config().roles)));
  return {store::Collection::OfTree(tree.id(), "members"), std::move(name)};
}

using RolesByEmail = std::map<std::string, int>;

// A disabled user has a negative role.
absl::StatusOr<RolesByEmail> RolesInGramps(gramps::Tree& tree, const Deadline& deadline) {
  ASSIGN_OR_RETURN(const gramps::Account account, tree.LogIn(deadline));
  RolesByEmail roles;
  if (!MayListUsers(account)) {
    if (tree.config().roles.empty()) {
      Log(Level::kWarning, "Only GRAMPS_MCP_ADMIN_EMAILS can use the tree ", Quote(tree.id()), ". ",
          kHowToAdmitUsers);
    }
    return roles;
  }
  // An Admin is shown everybody. A user without a tree belongs to this one if it is the only one.
  bool includes_users_without_tree = true;
  if (account.permissions.contains("ViewOtherTreeUser")) {
    ASSIGN_OR_RETURN(const Json about, gramps::FetchJson(tree, {.path = "/metadata/"}, deadline));
    includes_users_without_tree = json::At(about, "server", "multi_tree") == false;
  }
  ASSIGN_OR_RETURN(const Json users, gramps::FetchJson(tree, {.path = "/users/"}, deadline));
  if (!users.is_array()) return absl::UnavailableError("Gramps did not answer with its users.");
  for (const Json& user : users) {
    const std::string email = CanonicalEmail(json::Text(json::At(user, "email")));
    const std::string& home = json::Text(json::At(user, "tree"));
    const auto role = static_cast<int>(json::Integer(json::At(user, "role"), -1));
    if (email.empty() || role > static_cast<int>(GrampsRole::kAdmin)) continue;
    if (home.empty() ? !includes_users_without_tree : home != account.gramps_tree) continue;
    int& highest = roles.try_emplace(email, role).first->second;
    highest = std::max(highest, role);
  }
  return roles;
}

// Somebody with a role in Gramps and another in the settings has the lower.
absl::StatusOr<v1::MemberList> AskForMembers(gramps::Tree& tree, const Deadline& deadline) {
  ASSIGN_OR_RETURN(RolesByEmail roles, RolesInGramps(tree, deadline));
  for (const auto& [email, given] : tree.config().roles) {
    int& lowest = roles.try_emplace(email, given).first->second;
    lowest = std::min(lowest, given);
  }
  v1::MemberList list;
  for (const auto& [email, role] : roles) {
    if (role >= 0) {
      (*list.mutable_roles())[email] = role;
    } else {
      list.add_disabled(email);
    }
  }
  return list;
}

}  // namespace

std::vector<gramps::TreeConfig> ForListingUsers(std::vector<gramps::TreeConfig> trees) {
  for (gramps::TreeConfig& tree : trees) {
    if (tree.sync_token.empty() || tree.username.empty() || tree.password.empty()) continue;
    tree.sync_token.clear();
    tree.origin = "the user name and password beside " + tree.origin;
  }
  return trees;
}

bool MayListUsers(const gramps::Account& account) {
  return account.permissions.contains("ViewOtherUser");
}

absl::StatusOr<v1::MemberList> StoredMembers(const gramps::Tree& tree, store::Store& store) {
  return store::Load<v1::MemberList>(store, MembersKey(tree, "list"));
}

MemberListLookup LookUpMembers(gramps::Tree& tree, store::Store& store, Clock& clock,
                               absl::Duration lifetime, const Deadline& deadline) {
  std::optional<v1::MemberList> newest;
  const absl::Time too_old = clock.TimeNow() - lifetime;
  const auto load_fresh = [&] {
    absl::StatusOr<v1::MemberList> list = StoredMembers(tree, store);
    if (list.ok()) newest = *std::move(list);
    return newest && absl::FromUnixMillis(newest->fetch_time_ms()) > too_old;
  };
  const auto ask_and_store = [&]() -> absl::Status {
    const absl::Time asked = clock.TimeNow();
    ASSIGN_OR_RETURN(newest, AskForMembers(tree, deadline));
    newest->set_fetch_time_ms(absl::ToUnixMillis(asked));
    return store.Apply(store::Batch().Put(MembersKey(tree, "list"), newest->SerializeAsString(),
                                          kMemberListRetention));
  };
  absl::Status status =
      store::SingleFlight(store, MembersKey(tree, "asking"), deadline, load_fresh, ask_and_store);
  return {std::move(newest), std::move(status)};
}

}  // namespace gramps_mcp::auth_service
