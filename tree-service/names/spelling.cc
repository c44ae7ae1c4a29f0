#include "tree-service/names/spelling.h"

#include <bit>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "common/base/folding.h"

namespace gramps_mcp::tree_service::names {
namespace {

constexpr uint32_t kHasDigit = 1U << 30;
constexpr uint32_t kIsCharacter = 1U << 31;  // Of a script without spaces.

// By `NameKind`: the log-odds from which two spellings match. They trade precision for recall.
constexpr std::array kLeastOdds = {2.0, 0.9};
constexpr int kMostDifferentLetters = 7;

std::string SoundOf(std::string_view simple) {
  std::string sound = absl::StrReplaceAll(
      simple, {{"tsch", "s"}, {"sch", "s"}, {"tch", "s"}, {"ch", "s"},  {"cz", "s"},
               {"tz", "s"},   {"ts", "s"},  {"ce", "se"}, {"ci", "si"}, {"gh", ""},
               {"x", "ks"},   {"c", "k"},   {"q", "k"},   {"g", "k"},   {"z", "s"},
               {"d", "t"},    {"b", "p"},   {"v", "f"},   {"j", "i"},   {"h", ""}});
  sound.erase(std::ranges::unique(sound).begin(), sound.end());
  const auto is_vowel = [](char c) { return absl::StrContains("aeiou", c); };
  const bool opens = !sound.empty() && is_vowel(sound.front());
  std::erase_if(sound, is_vowel);
  return opens ? 'a' + sound : sound;
}

double DegreeAsForms(const Spelling& a, const Spelling& b) {
  constexpr std::array kByPetForms = {0.85, 0.8, 0.72};
  double best = 0;
  for (const NameForm ours : a.forms) {
    for (const NameForm theirs : b.forms) {
      if (ours.name == theirs.name)
        best = std::max(best, kByPetForms[(ours.is_pet ? 1 : 0) + (theirs.is_pet ? 1 : 0)]);
    }
  }
  return best;
}

bool AreNeighbouringKeys(char a, char b) {
  constexpr std::string_view kKeys = "qwertyuiopasdfghjkl;zxcvbnm";  // In rows of ten.
  const auto x = static_cast<int>(kKeys.find(a)), y = static_cast<int>(kKeys.find(b));
  return x >= 0 && y >= 0 && std::abs(x / 10 - y / 10) <= 1 && std::abs(x % 10 - y % 10) <= 1;
}

}  // namespace

Spelling::Spelling(std::string word)
    : text(std::move(word)),
      simple(Simplified(Fold(text, Folding::kToLatin))),
      sound(SoundOf(simple)),
      forms(FormsOf(text)) {
  for (const char c : text)
    letters |= absl::ascii_islower(c) ? 1U << (c - 'a')
                                      : (absl::ascii_isascii(c) ? kHasDigit : kIsCharacter);
}

bool IsTypingSlip(std::string_view a, std::string_view b) {
  constexpr size_t kShortest = 4;
  if (a.size() > b.size()) std::swap(a, b);
  if (b.size() < kShortest || b.size() > a.size() + 1 || a == b) return false;
  const size_t same = std::ranges::mismatch(a, b).in1 - a.begin();
  a.remove_prefix(same);
  b.remove_prefix(same);
  if (a.size() < b.size()) return a == b.substr(1);
  if (a.substr(1) == b.substr(1)) return AreNeighbouringKeys(a[0], b[0]);
  return a[0] == b[1] && a[1] == b[0] && a.substr(2) == b.substr(2);
}

bool AreDifferentNames(const Spelling& a, const Spelling& b) {
  return !a.forms.empty() && !b.forms.empty() && DegreeAsForms(a, b) == 0;
}

Likeness LikenessOf(const Spelling& a, const Spelling& b, NameKind kind) {
  if (a.text == b.text) return {1, "same"};
  const uint32_t in_either = a.letters | b.letters;
  if ((in_either & kHasDigit) != 0) return {};  // A number is right or wrong.
  if ((in_either & kIsCharacter) != 0) return {a.simple == b.simple ? 0.65 : 0, "sound"};
  const auto& [shorter, longer] =
      std::minmax(a.text, b.text, [](const auto& x, const auto& y) { return x.size() < y.size(); });
  if (shorter.size() == 1) return {longer.starts_with(shorter) ? 0.55 : 0, "initial"};
  if (a.simple == b.simple) return {0.95, "spelling"};

  Likeness best{kind == NameKind::kGiven ? DegreeAsForms(a, b) : 0, "form of the name"};
  const auto consider = [&](double degree, std::string_view how) {
    if (degree > best.degree) best = {degree, how};
  };
  if (shorter.size() >= 3 && longer.starts_with(shorter))
    consider(kind == NameKind::kGiven ? 0.62 : 0.45, "short form");
  if (std::popcount(a.letters ^ b.letters) > kMostDifferentLetters) return best;
  const double length = static_cast<double>(longer.size());
  if (IsTypingSlip(a.text, b.text)) consider(0.94 - 0.6 / length, "spelling");
  const double odds = OddsOfOneName(a.text, b.text, kind);
  const double surplus = odds - kLeastOdds[static_cast<int>(kind)];
  const std::string_view how = a.sound == b.sound ? "sound" : "spelling";
  if (odds >= 0) consider(surplus < 0 ? 0.4 : 0.93 - 0.27 * std::exp(-surplus / 2), how);
  return best;
}

}  // namespace gramps_mcp::tree_service::names
