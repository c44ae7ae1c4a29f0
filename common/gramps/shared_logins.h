#pragma once

#include <functional>
#include <string>

#include "common/base/clock.h"
#include "common/base/deadline.h"
#include "common/store/store.h"

namespace gramps_mcp::gramps {

struct GrampsTokens {
  std::string access;
  std::string refresh;
  absl::Time renew_time;
};

// Passes Gramps' tokens between processes, sealed, through the Store, so that any number of them
// need one login for each account. Safe for concurrent use. All references must outlive it.
class SharedLogins {
 public:
  // Gets the last refresh token, which may be empty.
  using LogIn = std::function<absl::StatusOr<GrampsTokens>(const std::string& refresh_token)>;

  // With an empty `secret` nothing is shared.
  SharedLogins(store::Store& store, Clock& clock, std::string secret)
      : store_(store), clock_(clock), secret_(std::move(secret)) {}

  // Tokens other than `last` that are not yet due for renewal. Only processes that have the same
  // `credentials` can find or open each other's.
  absl::StatusOr<GrampsTokens> Next(std::string_view credentials, const GrampsTokens& last,
                                    const Deadline& deadline, const LogIn& log_in) const;

 private:
  store::Store& store_;
  Clock& clock_;
  const std::string secret_;
};

}  // namespace gramps_mcp::gramps
