#include "common/tools/caller.h"

#include "common/base/crypto.h"

namespace gramps_mcp {

CallerSigner::CallerSigner(std::string_view secret) : key_(HmacSha256(secret, "caller")) {}

v1::SignedCaller CallerSigner::Sign(const v1::Caller& caller) const {
  v1::SignedCaller signed_caller;
  signed_caller.set_caller(caller.SerializeAsString());
  signed_caller.set_signature(HmacSha256(key_, signed_caller.caller()));
  return signed_caller;
}

absl::StatusOr<v1::Caller> CallerSigner::Verify(const v1::SignedCaller& signed_caller,
                                                absl::Time now) const {
  v1::Caller caller;
  if (!SecretsEqual(signed_caller.signature(), HmacSha256(key_, signed_caller.caller())) ||
      !caller.ParseFromString(signed_caller.caller())) {
    return absl::UnauthenticatedError(
        "The caller is not signed by auth-service. All services need the same GRAMPS_MCP_SECRET.");
  }
  if (absl::FromUnixMillis(caller.expire_time_ms()) <= now) {
    return absl::UnauthenticatedError("The caller has expired. Check the hosts' clocks.");
  }
  return caller;
}

const v1::Rights& RightsOn(const v1::Caller& caller, const std::string& tree) {
  const auto named = caller.trees().find(tree);
  return named == caller.trees().end() ? caller.everywhere() : named->second;
}

bool HasAccess(const v1::Caller& caller, const std::string& tree, Access access) {
  const v1::Rights& rights = RightsOn(caller, tree);
  if (access == Access::kWrite) return rights.write() || rights.create();
  return rights.read() && (access == Access::kRead || caller.everywhere().read());
}

}  // namespace gramps_mcp
