#include "common/base/text.h"

#include <unicode/locid.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/base/folding.h"

namespace gramps_mcp {
namespace {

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
  std::string shortened;  // The conversion puts U+FFFD in place of what is not UTF-8.
  icu::UnicodeString::fromUTF8(text.substr(0, end)).toUTF8String(shortened);
  if (end < text.size()) shortened += "…";
  return shortened;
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

std::string Fold(std::string_view text) { return Fold(text, Folding::kLatinAccents); }

std::vector<std::string> PlainWords(std::string_view text) {
  std::vector<std::string> words;
  // Folding is slow except for ASCII, so each piece is folded by itself.
  for (const std::string_view piece : absl::StrSplit(text, absl::ByAsciiWhitespace())) {
    std::string word;
    for (const char c : Fold(piece, Folding::kToLatin) + ' ') {
      if (absl::ascii_isalnum(c) || !absl::ascii_isascii(c)) {
        word += c;
      } else if (c != '\'' && !word.empty()) {
        words.push_back(std::exchange(word, ""));
      }
    }
  }
  return words;
}

size_t EditDistance(std::string_view a, std::string_view b) {
  constexpr size_t kLongestCompared = 63;
  a = a.substr(0, kLongestCompared);
  b = b.substr(0, kLongestCompared);
  const auto same = [&](size_t i, size_t j) {
    return absl::ascii_tolower(a[i - 1]) == absl::ascii_tolower(b[j - 1]);
  };
  std::array<std::array<size_t, kLongestCompared + 1>, 3> rows;  // The last three of the table.
  std::iota(rows[0].begin(), rows[0].end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i - 1) % 3];
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j - 1] + (same(i, j) ? 0 : 1), above[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j))
        row[j] = std::min(row[j], rows[(i - 2) % 3][j - 2] + 1);
    }
  }
  return rows[a.size() % 3][b.size()];
}

std::string JoinPresent(std::vector<std::string> parts, std::string_view separator) {
  std::erase(parts, "");
  return absl::StrJoin(parts, separator);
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

std::string Counted(size_t n, std::string_view one, std::string_view many) {
  return absl::StrCat(n, " ", n == 1 ? one : many);
}

std::string UtcTime(absl::Time time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", time, absl::UTCTimeZone());
}

}  // namespace gramps_mcp
