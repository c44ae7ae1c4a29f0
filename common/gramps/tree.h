#pragma once

#include <memory>
#include <set>
#include <string>

#include "common/base/clock.h"
#include "common/base/semaphore.h"
#include "common/gramps/api.h"
#include "common/gramps/backend.h"
#include "common/gramps/shared_logins.h"
#include "common/gramps/type_names.h"
#include "common/store/store.h"

namespace gramps_mcp::gramps {

// One tree as the operator configured it. The account decides which Gramps tree is reached.
struct TreeConfig {
  std::string id;    // What tools call it: `name` in lower case.
  std::string name;  // As written.
  std::string url;
  std::string username;
  std::string password;
  std::string sync_token;    // Used instead of the password, if set.
  std::string origin;        // The settings that hold the credentials, for error messages.
  std::string certificates;  // In PEM form. They are trusted for this tree's backend alone.
  std::map<std::string, int>
      roles;  // Given by the operator, by e-mail address, as Gramps numbers them.

  friend bool operator==(const TreeConfig&, const TreeConfig&) = default;
};

// What Gramps said about the account at its last login.
struct Account {
  std::string gramps_tree;                         // Gramps' own id for the tree.
  std::string user_name;                           // Empty for a sync token.
  std::set<std::string, std::less<>> permissions;  // Such as "AddObject".
};

// The Gramps API as one tree's account. Logs in when first needed, renews its token ahead of expiry
// and once when it is refused, and caps its reads in flight. Safe for concurrent use.
//
// Every method fails with FAILED_PRECONDITION while only the operator can help: the backend is too
// old, the credentials are wrong, or they now reach another Gramps tree than they first did.
class Tree final : public GrampsApi {
 public:
  // All references must outlive this object.
  Tree(TreeConfig config, std::shared_ptr<Backend> backend, const SharedLogins& logins,
       store::Store& store, Clock& clock)
      : config_(std::move(config)),
        backend_(std::move(backend)),
        logins_(logins),
        store_(store),
        clock_(clock) {}

  const TreeConfig& config() const { return config_; }
  const std::string& id() const { return config_.id; }
  const std::string& name() const { return config_.name; }
  Backend& backend() const { return *backend_; }

  absl::StatusOr<Account> LogIn(const Deadline& deadline);

  // Fetched on first use and after an upgrade. They live as long as this object.
  absl::StatusOr<const model::TypeNames*> BuiltInTypes(const Deadline& deadline);

  absl::StatusOr<GrampsReply> Send(const GrampsRequest& request, const Deadline& deadline) override;

 private:
  struct Session {
    GrampsTokens tokens;
    Account account;
  };
  using SharedSession = std::shared_ptr<const Session>;

  static constexpr int kMaxReadsInFlight = 8;

  // A usable session other than `refused`.
  absl::StatusOr<SharedSession> CurrentSession(const SharedSession& refused,
                                               const Deadline& deadline);
  absl::StatusOr<SharedSession> OpenSession(const SharedSession& last, const Deadline& deadline);
  absl::StatusOr<GrampsTokens> FetchTokens(const std::string& refresh_token,
                                           const Deadline& deadline);
  absl::StatusOr<GrampsReply> SendCounted(const GrampsRequest& request, const Deadline& deadline);
  absl::StatusOr<Json> RequestTokens(const std::string& refresh_token, const Deadline& deadline);
  // Binds this tree's id to `gramps_tree` for good, and fails if it is bound to another.
  absl::Status CheckBinding(const std::string& gramps_tree);

  const TreeConfig config_;
  const std::shared_ptr<Backend> backend_;
  const SharedLogins& logins_;
  store::Store& store_;
  Clock& clock_;
  Semaphore reads_{kMaxReadsInFlight};
  Semaphore logging_in_{1};

  Mutex mutex_;
  SharedSession session_ ABSL_GUARDED_BY(mutex_);
  std::map<const ApiDocument*, model::TypeNames> type_names_ ABSL_GUARDED_BY(mutex_);
  // The last failed login. A call that needed a session before `failure_end_` gets this too.
  absl::Status failure_ ABSL_GUARDED_BY(mutex_);
  absl::Time failure_end_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
};

using SharedTree = std::shared_ptr<Tree>;

}  // namespace gramps_mcp::gramps
