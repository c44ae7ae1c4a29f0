#include "auth-service/oauth/id_token.h"

#include "auth-service/options.h"
#include "jwt-cpp/traits/nlohmann-json/traits.h"

namespace gramps_mcp::auth_service {
namespace {

using JwtTraits = jwt::traits::nlohmann_json;

constexpr size_t kClockLeewaySeconds = 60;

struct StoppedClock {
  jwt::date now() const { return absl::ToChronoTime(time); }  // NOLINT: the name is jwt-cpp's.

  absl::Time time;
};

absl::Status Untrusted(std::string_view why) {
  return absl::PermissionDeniedError(
      absl::StrCat("The sign-in provider's ID token cannot be trusted: ", why, "."));
}

const Json* FindSigningKey(const Json& header, const Json& keys) {
  const char* type = json::At(header, "alg") == "ES256" ? "EC" : "RSA";
  for (const Json& key : json::Items(json::At(keys, "keys"))) {
    const bool named =
        json::At(header, "kid").is_null() || json::At(header, "kid") == json::At(key, "kid");
    if (named && json::At(key, "kty") == type && json::At(key, "use") != "enc") return &key;
  }
  return nullptr;
}

// jwt-cpp reports every fault by throwing.
absl::StatusOr<Json> CheckSignatureAndTimes(const std::string& token, const Json& keys,
                                            const IdTokenExpectations& expected) try {
  const auto decoded = jwt::decode<JwtTraits>(token);
  const Json* key = FindSigningKey(ParseOrNull(decoded.get_header()), keys);
  if (key == nullptr) return absl::NotFoundError(Untrusted("its key is unknown").message());
  const auto part = [&](const char* name) { return json::Text(json::At(*key, name)); };
  auto verifier = jwt::verify<StoppedClock, JwtTraits>({expected.now});
  if (part("kty") == "EC") {
    verifier.allow_algorithm(jwt::algorithm::es256(
        jwt::helper::create_public_key_from_ec_components(part("crv"), part("x"), part("y"))));
  } else {
    verifier.allow_algorithm(jwt::algorithm::rs256(
        jwt::helper::create_public_key_from_rsa_components(part("n"), part("e"))));
  }
  verifier.with_audience(expected.audience).leeway(kClockLeewaySeconds).verify(decoded);
  return ParseOrNull(decoded.get_payload());
} catch (const std::exception& fault) {
  return Untrusted(fault.what());
}

}  // namespace

absl::StatusOr<Json> VerifyIdToken(const std::string& token, const Json& keys,
                                   const IdTokenExpectations& expected) {
  ASSIGN_OR_RETURN(Json claims, CheckSignatureAndTimes(token, keys, expected));
  const std::string& issuer = json::Text(json::At(claims, "iss"));
  if (issuer != expected.issuer &&
      (expected.issuer != kGoogleIssuer || issuer != "accounts.google.com")) {
    return Untrusted("it has another issuer");
  }
  if (claims.contains("azp") && claims["azp"] != expected.audience) {
    return Untrusted("it was made for another client");
  }
  if (!claims.contains("exp")) return Untrusted("it never expires");
  if (json::At(claims, "nonce") != expected.nonce)
    return Untrusted("it belongs to another sign-in");
  return claims;
}

}  // namespace gramps_mcp::auth_service
