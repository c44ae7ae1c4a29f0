#pragma once

#include "common/gramps/tree.h"
#include "gramps_mcp/v1/credentials.pb.h"

namespace gramps_mcp::auth_service {

// How long past its lifetime a list still serves while Gramps cannot be asked.
inline constexpr absl::Duration kMemberListGrace = absl::Minutes(15);

inline constexpr std::string_view kHowToAdmitUsers =
    "To see the tree's users, its account must be an Owner and log in with a password. Or name "
    "them in "
    "the tree's _USERS setting, or as `users` in the trees file.";

// The trees with their passwords in place of their sync tokens, which cannot list users.
std::vector<gramps::TreeConfig> ForListingUsers(std::vector<gramps::TreeConfig> trees);

bool MayListUsers(const gramps::Account& account);

// The last list that any process fetched, however old. NOT_FOUND if there is none.
absl::StatusOr<v1::MemberList> StoredMembers(const gramps::Tree& tree, store::Store& store);

struct MemberListLookup {
  std::optional<v1::MemberList> list;  // The newest that there is.
  absl::Status status;                 // Not OK if it could not be renewed.
};

// The enabled users of a tree: from the Store if its list is younger than `lifetime`, otherwise
// from Gramps. Of several processes that need a new list, one asks and the others wait for it.
MemberListLookup LookUpMembers(gramps::Tree& tree, store::Store& store, Clock& clock,
                               absl::Duration lifetime, const Deadline& deadline);

}  // namespace gramps_mcp::auth_service
