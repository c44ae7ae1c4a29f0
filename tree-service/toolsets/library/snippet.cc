#include "tree-service/toolsets/library/snippet.h"

#include <algorithm>
#include <map>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace gramps_mcp::tree_service::library {
namespace {

constexpr size_t kPassageBytes = 220;
constexpr size_t kLeadBytes = 60;  // Before the first match.
constexpr size_t kLongestWord = 30;

size_t StartOfBestMatches(std::string_view marked) {
  std::vector<std::pair<size_t, std::string>> matches;
  for (size_t at = 0; (at = marked.find(kMatchStart, at)) != std::string_view::npos; ++at) {
    const std::string_view match = marked.substr(at, kPassageBytes);
    matches.emplace_back(at, absl::AsciiStrToLower(match.substr(0, match.find(kMatchEnd))));
  }
  std::map<std::string_view, int> in_passage;
  size_t best = 0, most = 0;
  for (auto first = matches.begin(), end = first; first != matches.end(); ++first) {
    for (; end != matches.end() && end->first < first->first + kPassageBytes - kLeadBytes; ++end)
      ++in_passage[end->second];
    if (in_passage.size() > most) std::tie(best, most) = std::pair(first->first, in_passage.size());
    if (--in_passage[first->second] == 0) in_passage.erase(first->second);
  }
  return best;
}

// The next end of a word, or in a script without spaces, of a character.
size_t BreakFrom(std::string_view text, size_t at) {
  if (at + kLongestWord >= text.size()) return text.size();
  if (const size_t space = text.substr(at, kLongestWord).find_first_of(" \n");
      space != std::string_view::npos)
    return at + space;
  while (at < text.size() && (text[at] & 0xC0) == 0x80) ++at;
  return at;
}

}  // namespace

std::string SnippetOf(std::string_view marked) {
  const size_t latest = marked.size() - std::min(marked.size(), kPassageBytes - kLeadBytes);
  const size_t match = std::min(StartOfBestMatches(marked), latest);
  const size_t start = match <= kLeadBytes ? 0 : BreakFrom(marked, match - kLeadBytes);
  const size_t end = BreakFrom(marked, start + kPassageBytes);
  const std::string_view passage = absl::StripAsciiWhitespace(marked.substr(start, end - start));
  // A match of several words may be cut at either end.
  const bool starts_within = passage.find(kMatchEnd) < passage.find(kMatchStart);
  const bool ends_within = passage.rfind(kMatchStart) + 1 > passage.rfind(kMatchEnd) + 1;
  return absl::StrCat(
      start > 0 ? "…" : "", starts_within ? "**" : "",
      absl::StrReplaceAll(passage, {{{&kMatchStart, 1}, "**"}, {{&kMatchEnd, 1}, "**"}}),
      ends_within ? "**" : "", end < marked.size() ? "…" : "");
}

}  // namespace gramps_mcp::tree_service::library
