#pragma once

#include <string>
#include <vector>

#include "auth-service/options.h"
#include "common/base/clock.h"
#include "common/base/rate_limit.h"
#include "common/store/store.h"
#include "gramps_mcp/v1/catalog.pb.h"
#include "gramps_mcp/v1/credentials.pb.h"

namespace gramps_mcp::auth_service {

// A key to be made, as it was typed in. `Keys::Create` checks it.
struct KeyRequest {
  std::string owner;
  std::vector<std::string> trees;  // None: all of the owner's.
  std::string scopes = "read";
  std::string expires = "never";  // Or "90d", "12h" and the like.
  std::string name;
  bool hide_private = false;
  bool hide_living = false;
  std::string seed;  // If set, the same seed is refused for a day, even after revoking.
};

// API keys, of which only hashes are kept. Safe for concurrent use, also by several processes.
// All references must outlive it.
class Keys {
 public:
  Keys(store::Store& store, Clock& clock, const AuthOptions& options)
      : store_(store), clock_(clock), options_(options) {}

  static bool LooksLikeKey(std::string_view text);

  // PERMISSION_DENIED if the settings let this person hold no keys.
  absl::Status CheckMayHold(const std::string& email) const;

  // Returns the key, which is not stored and so cannot be shown again. `trees` are the ids that the
  // request may name.
  absl::StatusOr<std::string> Create(const KeyRequest& request,
                                     const std::vector<std::string>& trees);

  // The record of a key that is being used. UNAUTHENTICATED if it is wrong, revoked or expired.
  absl::StatusOr<v1::ApiKey> Use(std::string_view key);

  // The same for a key that a browser has shown earlier.
  absl::StatusOr<v1::ApiKey> UseById(const std::string& id);

  // Oldest first and without hashes. An empty `owner` means everybody, here and in `Revoke`.
  absl::StatusOr<std::vector<v1::ApiKey>> List(const std::string& owner);

  // Takes an id or a whole key, and returns what was revoked. NOT_FOUND if there is none.
  absl::StatusOr<v1::ApiKey> Revoke(std::string_view id_or_key, const std::string& owner);

 private:
  absl::StatusOr<v1::ApiKey> Load(const std::string& id);
  absl::StatusOr<v1::ApiKey> UseIfCurrent(v1::ApiKey record);

  store::Store& store_;
  Clock& clock_;
  const AuthOptions& options_;
  RateLimit use_updates_{"notes of use", 1, clock_};
};

// The part of its owner's `rights` that a key's scopes leave.
v1::Rights WithinScopes(v1::Rights rights, const v1::ApiKey& key);

// The command that connects Claude Code with a key.
std::string ConnectCommand(const AuthOptions& options, std::string_view key);

}  // namespace gramps_mcp::auth_service
