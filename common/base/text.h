#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"

namespace gramps_mcp {

// At most `limit` bytes of `text` as valid UTF-8, followed by "…" if any were cut.
std::string Shorten(std::string_view text, size_t limit);

// How many code points UTF-8 text has.
size_t Characters(std::string_view text);

// In any script.
std::string LowerCase(std::string_view text);
std::string UpperCase(std::string_view text);
bool SameIgnoringCase(std::string_view a, std::string_view b);

// Someone else's text for use in a message: short, on one line and in quotes.
std::string Quote(std::string_view text);

// `text` with line breaks, other control characters and reordering marks spelt out.
std::string OneLine(std::string_view text);

// `text` in lower case and without accents, with ASCII in place of typographic spaces and dashes.
std::string Fold(std::string_view text);

// The words of `text` in any script, in lower-case Latin letters without accents or apostrophes.
std::vector<std::string> PlainWords(std::string_view text);

// How many letters must be added, dropped, changed or swapped to make `a` into `b`, ignoring case.
size_t EditDistance(std::string_view a, std::string_view b);

// The parts that are not empty, joined.
std::string JoinPresent(std::vector<std::string> parts, std::string_view separator);

// The trimmed, non-empty parts of a list separated by commas.
std::vector<std::string> SplitCommas(std::string_view list);

// Percent-encodes everything but letters, digits and "-._~".
std::string UrlEncode(std::string_view text);
std::string UrlDecode(std::string_view text);

using Fields = std::vector<std::pair<std::string, std::string>>;

// "a=1&b=2", as in a query or a form.
std::string EncodeFields(const Fields& fields);

// `url` with `fields` added to its query.
std::string WithQuery(std::string_view url, const Fields& fields);

// The candidate that is the fewest edits from `word`, ignoring case. Empty if there are none.
std::string Nearest(std::string_view word, const std::vector<std::string>& candidates);

// " Did you mean x?" if a candidate is a likely typo away from `word`, otherwise "".
std::string DidYouMean(std::string_view word, const std::vector<std::string>& candidates);

// "1 change", "2 changes".
std::string Counted(size_t n, std::string_view one, std::string_view many);

// "2026-03-04T10:20:30Z".
std::string UtcTime(absl::Time time);

}  // namespace gramps_mcp
