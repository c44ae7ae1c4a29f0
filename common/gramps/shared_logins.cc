#include "common/gramps/shared_logins.h"

#include "common/base/crypto.h"
#include "common/base/json.h"
#include "common/store/single_flight.h"

namespace gramps_mcp::gramps {

absl::StatusOr<GrampsTokens> SharedLogins::Next(std::string_view credentials,
                                                const GrampsTokens& last, const Deadline& deadline,
                                                const LogIn& log_in) const {
  if (secret_.empty()) return log_in(last.refresh);
  const std::string key = HmacSha256(secret_, absl::StrCat("login ", credentials));
  const store::StoreKey stored{store::Collection::Shared("logins"), Sha256Hex(key)};
  GrampsTokens tokens = last;
  const auto find_shared = [&] {
    const std::string sealed = store_.Get(stored).value_or(std::nullopt).value_or("");
    const Json json = ParseOrNull(Unseal(key, sealed).value_or(""));
    if (json.is_null()) return false;
    tokens = {json::Text(json::At(json, "access")), json::Text(json::At(json, "refresh")),
              absl::FromUnixMillis(json::Integer(json::At(json, "renew_time_ms")))};
    return tokens.access != last.access && clock_.TimeNow() < tokens.renew_time;
  };
  const auto log_in_and_share = [&]() -> absl::Status {
    ASSIGN_OR_RETURN(tokens, log_in(tokens.refresh));
    const Json json = {{"access", tokens.access},
                       {"refresh", tokens.refresh},
                       {"renew_time_ms", absl::ToUnixMillis(tokens.renew_time)}};
    store_.Apply(store::Batch().Put(stored, Seal(key, Dump(json)), absl::Hours(1))).IgnoreError();
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(store::SingleFlight(store_,
                                      {store::Collection::Shared("login-turns"), stored.name},
                                      deadline, find_shared, log_in_and_share));
  return tokens;
}

}  // namespace gramps_mcp::gramps
