#include "common/base/text.h"

#include <unicode/locid.h>
#include <unicode/translit.h>

#include <algorithm>
#include <numeric>

#include "absl/log/check.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/base/json.h"

namespace gramps_mcp {
namespace {

size_t EditDistance(std::string_view a, std::string_view b) {
  constexpr size_t kLongestCompared = 100;
  a = a.substr(0, kLongestCompared);
  b = b.substr(0, kLongestCompared);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const bool same = absl::ascii_tolower(letter) == absl::ascii_tolower(b[j]);
      diagonal = std::exchange(row[j + 1],
                               std::min({diagonal + (same ? 0 : 1), row[j] + 1, row[j + 1] + 1}));
    }
  }
  return row.back();
}

struct Control {
  unsigned code = 0;
  size_t bytes = 0;  // 0 if the text starts with an ordinary character.
};

// C0 and C1 controls, the line and paragraph separators, and bidirectional overrides.
Control LeadingControl(std::string_view text) {
  const auto byte = [&](size_t i) -> unsigned {
    return i < text.size() ? static_cast<unsigned char>(text[i]) : 0;
  };
  if (byte(0) < 0x20 || byte(0) == 0x7F) return {byte(0), 1};
  if (byte(0) == 0xC2 && byte(1) >= 0x80 && byte(1) < 0xA0) return {byte(1), 2};
  if (byte(0) != 0xE2 || text.size() < 3) return {};
  const unsigned code = 0x2000 | (byte(1) & 0x3F) << 6 | (byte(2) & 0x3F);
  const bool control = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return control ? Control{code, 3} : Control{};
}

}  // namespace

std::string Shorten(std::string_view text, size_t limit) {
  size_t end = std::min(limit, text.size());
  while (end > 0 && end < text.size() && (text[end] & 0xC0) == 0x80) --end;
  // The JSON library knows how to mend UTF-8.
  return absl::StrCat(Text(ParseOrNull(Dump(text.substr(0, end)))), end < text.size() ? "…" : "");
}

size_t Characters(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string LowerCase(std::string_view text) {
  std::string lower;
  return icu::UnicodeString::fromUTF8(text).toLower(icu::Locale::getRoot()).toUTF8String(lower);
}

std::string UpperCase(std::string_view text) {
  std::string upper;
  return icu::UnicodeString::fromUTF8(text).toUpper(icu::Locale::getRoot()).toUTF8String(upper);
}

bool SameIgnoringCase(std::string_view a, std::string_view b) {
  return icu::UnicodeString::fromUTF8(a).foldCase() == icu::UnicodeString::fromUTF8(b).foldCase();
}

std::string Quote(std::string_view text) {
  return absl::StrCat("\"", OneLine(Shorten(text, 120)), "\"");
}

std::string OneLine(std::string_view text) {
  std::string line;
  while (!text.empty()) {
    const Control control = LeadingControl(text);
    if (control.bytes == 0) {
      line += text.front();
    } else if (control.code == '\n') {
      line += "⏎";
    } else {
      absl::StrAppendFormat(&line, "{U+%04X}", control.code);
    }
    text.remove_prefix(std::max<size_t>(control.bytes, 1));
  }
  return line;
}

std::string Fold(std::string_view text) {
  static const std::unique_ptr<icu::Transliterator> kFolding = [] {
    UErrorCode error = U_ZERO_ERROR;
    return std::unique_ptr<icu::Transliterator>(
        icu::Transliterator::createInstance("NFKC; Latin-ASCII; Lower", UTRANS_FORWARD, error));
  }();
  CHECK(kFolding != nullptr);
  icu::UnicodeString letters = icu::UnicodeString::fromUTF8(text);
  kFolding->transliterate(letters);
  std::string folded;
  return letters.toUTF8String(folded);
}

std::vector<std::string> SplitCommas(std::string_view list) {
  std::vector<std::string> parts;
  for (const std::string_view part : absl::StrSplit(list, ',', absl::SkipWhitespace())) {
    parts.emplace_back(absl::StripAsciiWhitespace(part));
  }
  return parts;
}

std::string UrlEncode(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    if (absl::ascii_isalnum(c) || c == '-' || c == '.' || c == '_' || c == '~') {
      encoded += c;
    } else {
      absl::StrAppendFormat(&encoded, "%%%02X", static_cast<unsigned char>(c));
    }
  }
  return encoded;
}

std::string EncodeFields(const Fields& fields) {
  return absl::StrJoin(fields, "&", [](std::string* out, const auto& field) {
    absl::StrAppend(out, UrlEncode(field.first), "=", UrlEncode(field.second));
  });
}

std::string WithQuery(std::string_view url, const Fields& fields) {
  if (fields.empty()) return std::string(url);
  return absl::StrCat(url, absl::StrContains(url, '?') ? "&" : "?", EncodeFields(fields));
}

std::string UrlDecode(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    std::string byte;
    if (text[i] == '%' && i + 2 < text.size() &&
        absl::HexStringToBytes(text.substr(i + 1, 2), &byte)) {
      decoded += byte;
      i += 2;
    } else {
      decoded += text[i];
    }
  }
  return decoded;
}

std::string Nearest(std::string_view word, const std::vector<std::string>& candidates) {
  const auto nearest = std::ranges::min_element(
      candidates, {}, [&](const std::string& candidate) { return EditDistance(word, candidate); });
  return nearest == candidates.end() ? "" : *nearest;
}

std::string DidYouMean(std::string_view word, const std::vector<std::string>& candidates) {
  const std::string nearest = Nearest(word, candidates);
  const size_t tolerated = std::clamp<size_t>(word.size() / 3, 1, 3);
  if (nearest.empty() || EditDistance(word, nearest) > tolerated) return "";
  return absl::StrCat(" Did you mean ", nearest, "?");
}

std::string Count(size_t n, std::string_view one, std::string_view many) {
  return absl::StrCat(n, " ", n == 1 ? one : many);
}

std::string UtcTime(absl::Time time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", time, absl::UTCTimeZone());
}

}  // namespace gramps_mcp
