#include "tree-service/graph/spelling.h"

#include <bit>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"

namespace gramps_mcp::tree_service {
namespace {

// Short, pet and foreign forms that neither spelling nor sound would connect.
constexpr std::string_view kFormsOfGivenNames[] = {
    "abigail abby nabby",
    "alexander alex sandy sasha alessandro alejandro",
    "andrew andy drew andreas andre anders andrei",
    "ann anna anne annie nancy nan hannah",
    "anthony tony anton antoine antonio",
    "barbara babs barb",
    "benjamin ben benny",
    "catherine katherine katharina kate katie kitty kathy cathy kay karin ekaterina",
    "charles charlie chuck carl karl carlos carlo",
    "charlotte lottie",
    "christopher chris kit christoph",
    "daniel dan danny",
    "david dave davy",
    "dorothy dolly dot dottie dorothea",
    "edward ed eddie ned ted eduard",
    "eleanor elinor ellen nell nellie nora helen",
    "elizabeth elisabeth eliza liz lizzie beth bess bessie betsy betty libby elsa isabel",
    "frances fanny",
    "francis frank franz francois francesco francisco",
    "frederick fred freddie fritz friedrich",
    "george georg jurgen jorge giorgio yuri",
    "henry harry hal hank heinrich henri hendrik enrique",
    "james jim jimmy jamie jacob jacobus jacques giacomo",
    "jane jenny jennie janet jean johanna",
    "john jack johnny johann johannes hans jan jean juan giovanni ivan sean",
    "joseph joe joey josef jose giuseppe",
    "lawrence larry lorenz lars",
    "lewis louis lou ludwig luis luigi",
    "margaret maggie meg peg peggy madge daisy greta margarethe marguerite",
    "martha patsy patty mattie",
    "mary maria marie molly polly mamie mae",
    "matthew matt matthias",
    "michael mike mick michel miguel mikhail",
    "nicholas nick klaus nikolaus nikolai",
    "patrick pat paddy",
    "peter pete pierre pedro pietro pyotr",
    "rebecca becky",
    "richard dick rick richie",
    "robert bob bobby rob robin",
    "samuel sam sammy",
    "sarah sara sally sadie",
    "stephen steve stefan etienne esteban",
    "susan susanna susannah sue susie sukey",
    "theodore ted teddy theo fyodor",
    "thomas tom tommy",
    "william will willie bill billy wilhelm willem guillaume guillermo",
};
static_assert(std::size(kFormsOfGivenNames) <= 64);

uint64_t GivenNamesOf(std::string_view word) {
  static const auto kByForm = [] {
    absl::flat_hash_map<std::string_view, uint64_t> by_form;
    for (int bit = 0; const std::string_view forms : kFormsOfGivenNames) {
      for (const std::string_view form : absl::StrSplit(forms, ' ')) by_form[form] |= 1ULL << bit;
      ++bit;
    }
    return by_form;
  }();
  const auto found = kByForm.find(word);
  return found == kByForm.end() ? 0 : found->second;
}

std::string Undoubled(std::string word) {
  word.erase(std::ranges::unique(word).begin(), word.end());
  return word;
}

std::string SoundOf(std::string_view simple) {
  std::string sound = Undoubled(absl::StrReplaceAll(
      simple, {{"tsch", "s"}, {"sch", "s"}, {"tch", "s"}, {"ch", "s"},  {"cz", "s"},
               {"tz", "s"},   {"ts", "s"},  {"ce", "se"}, {"ci", "si"}, {"gh", ""},
               {"x", "ks"},   {"c", "k"},   {"q", "k"},   {"g", "k"},   {"z", "s"},
               {"d", "t"},    {"b", "p"},   {"v", "f"},   {"j", "i"},   {"h", ""}}));
  const auto is_vowel = [](char c) { return absl::StrContains("aeiou", c); };
  const bool opens = !sound.empty() && is_vowel(sound.front());
  std::erase_if(sound, is_vowel);
  return opens ? 'a' + sound : sound;
}

}  // namespace

Spelling::Spelling(std::string plain_word)
    : text(std::move(plain_word)),
      simple(Undoubled(absl::StrReplaceAll(text, {{"ae", "a"},
                                                  {"oe", "o"},
                                                  {"ue", "u"},
                                                  {"ph", "f"},
                                                  {"ck", "k"},
                                                  {"y", "i"},
                                                  {"w", "v"}}))),
      sound(SoundOf(simple)),
      given_names(GivenNamesOf(text)) {
  for (const char c : text) letters |= 1U << (absl::ascii_islower(c) ? c - 'a' : 31);
}

Likeness LikenessOf(const Spelling& a, const Spelling& b) {
  constexpr uint32_t kNotALetter = 1U << 31;
  if (a.text == b.text) return {1, "same"};
  if (((a.letters | b.letters) & kNotALetter) != 0) return {};  // A number is right or wrong.
  const auto& [shorter, longer] =
      std::minmax(a.text, b.text, [](const auto& x, const auto& y) { return x.size() < y.size(); });
  if (shorter.size() == 1) return {longer.starts_with(shorter) ? 0.55 : 0, "initial"};
  if (a.simple == b.simple) return {0.95, "spelling"};

  Likeness best{(a.given_names & b.given_names) != 0 ? 0.78 : 0, "form of the name"};
  const auto consider = [&](double degree, std::string_view how) {
    if (degree > best.degree) best = {degree, how};
  };
  const size_t typos_allowed = longer.size() < 3 ? 0 : (longer.size() < 7 ? 1 : 2);
  const bool sounds_alike = a.sound == b.sound;
  if (shorter.size() >= 3 && longer.starts_with(shorter)) consider(0.62, "short form");
  if (!sounds_alike &&
      (longer.size() - shorter.size() > typos_allowed ||
       std::cmp_greater(std::popcount(a.letters ^ b.letters), 2 * typos_allowed))) {
    return best;
  }
  const size_t edits = EditDistance(a.text, b.text);
  const double closeness = 1 - static_cast<double>(edits) / static_cast<double>(longer.size());
  if (edits <= typos_allowed) consider(0.42 + 0.52 * closeness, "spelling");
  if (sounds_alike && closeness >= 0.45) consider(0.46 + 0.52 * closeness, "sound");
  return best;
}

}  // namespace gramps_mcp::tree_service
