#include "auth-service/membership/email.h"

#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include "absl/strings/ascii.h"
#include "re2/re2.h"

namespace gramps_mcp::auth_service {

std::string CanonicalEmail(std::string_view text) {
  constexpr size_t kLongestEmail = 254;
  static const LazyRE2 kEmail = {R"([^@\pZ\pC]+@[^@\pZ\pC]+)"};
  text = absl::StripAsciiWhitespace(text);
  if (text.size() > kLongestEmail || !RE2::FullMatch(text, *kEmail)) return "";
  const icu::UnicodeString written = icu::UnicodeString::fromUTF8(text);
  icu::UnicodeString lower;
  for (int32_t at = 0; at < written.length(); at = written.moveIndex32(at, 1)) {
    // The Kelvin sign also becomes "k", but an address that holds it is somebody else's.
    const UChar32 letter = written.char32At(at);
    lower.append(u_toupper(u_tolower(letter)) == letter ? u_tolower(letter) : letter);
  }
  std::string email;
  return lower.toUTF8String(email);
}

}  // namespace gramps_mcp::auth_service
