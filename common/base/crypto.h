// Thin wrappers around OpenSSL.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace gramps_mcp {

// Call it before any other use of OpenSSL. By default OpenSSL frees its state at exit, which
// crashes any thread that is just ending, as those of connections and of gRPC may be.
void KeepCryptoUntilExit();

std::string Sha256(std::string_view data);
std::string Sha256Hex(std::string_view data);

std::string HmacSha256(std::string_view key, std::string_view data);

// The checksum by which Gramps knows a file. It proves nothing against a forger.
class Md5 {
 public:
  Md5();
  void Add(std::string_view data);
  std::string Hex() &&;

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

// Takes the same time wherever the two differ.
bool SecretsEqual(std::string_view a, std::string_view b);

// AES-256-GCM, for the few credentials that must be read back. `key` has 32 bytes.
std::string Seal(std::string_view key, std::string_view plain);

// Nothing if it was sealed under another key, or has been changed.
std::optional<std::string> Unseal(std::string_view key, std::string_view sealed);

// `bytes` unguessable bytes, as twice as many hex digits.
std::string RandomHex(int bytes);

}  // namespace gramps_mcp
