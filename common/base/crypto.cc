#include "common/base/crypto.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include "absl/log/check.h"
#include "absl/strings/escaping.h"

namespace gramps_mcp {
namespace {

const unsigned char* Bytes(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

unsigned char* Buffer(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

constexpr int kNonceBytes = 12;
constexpr int kTagBytes = 16;

// Changes `text` in place. Encrypting fills in `tag`, and decrypting checks it.
bool RunGcm(bool encrypt, std::string_view key, std::string_view nonce, std::string& text,
            std::string& tag) {
  CHECK_EQ(key.size(), 32);
  const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> owner(EVP_CIPHER_CTX_new(),
                                                                              EVP_CIPHER_CTX_free);
  EVP_CIPHER_CTX* cipher = owner.get();
  int size = 0;
  return EVP_CipherInit_ex(cipher, EVP_aes_256_gcm(), nullptr, Bytes(key), Bytes(nonce), encrypt) ==
             1 &&
         EVP_CipherUpdate(cipher, Buffer(text), &size, Bytes(text),
                          static_cast<int>(text.size())) == 1 &&
         (encrypt ||
          EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_GCM_SET_TAG, kTagBytes, tag.data()) == 1) &&
         EVP_CipherFinal_ex(cipher, Buffer(text) + size, &size) == 1 &&
         (!encrypt ||
          EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_GCM_GET_TAG, kTagBytes, tag.data()) == 1);
}

std::string RandomBytes(int count) {
  std::string random(count, '\0');
  CHECK_EQ(RAND_bytes(Buffer(random), count), 1);
  return random;
}

}  // namespace

std::string Sha256(std::string_view data) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(Bytes(data), data.size(), Buffer(digest));
  return digest;
}

std::string Sha256Hex(std::string_view data) { return absl::BytesToHexString(Sha256(data)); }

std::string HmacSha256(std::string_view key, std::string_view data) {
  std::string mac(SHA256_DIGEST_LENGTH, '\0');
  CHECK(HMAC(EVP_sha256(), Bytes(key), static_cast<int>(key.size()), Bytes(data), data.size(),
             Buffer(mac), nullptr) != nullptr);
  return mac;
}

Md5::Md5() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  CHECK(EVP_DigestInit(context_.get(), EVP_md5()));
}

void Md5::Add(std::string_view data) {
  CHECK(EVP_DigestUpdate(context_.get(), data.data(), data.size()));
}

std::string Md5::Hex() && {
  std::string digest(EVP_MD_get_size(EVP_md5()), '\0');
  CHECK(EVP_DigestFinal(context_.get(), Buffer(digest), nullptr));
  return absl::BytesToHexString(digest);
}

bool SecretsEqual(std::string_view a, std::string_view b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

std::string Seal(std::string_view key, std::string_view plain) {
  const std::string nonce = RandomBytes(kNonceBytes);
  std::string text(plain), tag(kTagBytes, '\0');
  CHECK(RunGcm(/*encrypt=*/true, key, nonce, text, tag));
  return nonce + tag + text;
}

std::optional<std::string> Unseal(std::string_view key, std::string_view sealed) {
  if (sealed.size() < kNonceBytes + kTagBytes) return std::nullopt;
  std::string tag(sealed.substr(kNonceBytes, kTagBytes));
  std::string text(sealed.substr(kNonceBytes + kTagBytes));
  if (!RunGcm(/*encrypt=*/false, key, sealed.substr(0, kNonceBytes), text, tag))
    return std::nullopt;
  return text;
}

void KeepCryptoUntilExit() { OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr); }

std::string RandomHex(int bytes) { return absl::BytesToHexString(RandomBytes(bytes)); }

}  // namespace gramps_mcp
