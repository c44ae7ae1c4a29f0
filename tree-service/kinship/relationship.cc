#include "tree-service/kinship/relationship.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "common/base/text.h"
#include "re2/re2.h"

namespace gramps_mcp::tree_service {
namespace {

struct KinNoun {
  std::string_view female;
  std::string_view male;
  std::string_view neutral;
};
constexpr std::array<KinNoun, 6> kKinNouns = {{{"mother", "father", "parent"},
                                               {"daughter", "son", "child"},
                                               {"sister", "brother", "sibling"},
                                               {"aunt", "uncle", "auntoruncle"},
                                               {"niece", "nephew", "nieceornephew"},
                                               {"wife", "husband", "spouse"}}};
constexpr std::string_view kAnyNoun =
    "auntoruncle|nieceornephew|mother|father|parent|daughter|son|child|sister|brother|sibling|aunt|"
    "uncle|niece|nephew|wife|husband|spouse|partner";

const KinNoun* FindKinNoun(std::string_view noun) {
  const auto found = std::ranges::find_if(kKinNouns, [&](const KinNoun& each) {
    return noun == each.female || noun == each.male || noun == each.neutral;
  });
  return found == kKinNouns.end() ? nullptr : &*found;
}

std::optional<Sex> SexOfNoun(std::string_view noun) {
  const KinNoun* found = FindKinNoun(noun);
  if (found == nullptr || noun == found->neutral) return std::nullopt;
  return noun == found->female ? Sex::kFemale : Sex::kMale;
}

size_t NumberOr(const std::string& digits, size_t otherwise) {
  size_t number = 0;
  return absl::SimpleAtoi(digits, &number) ? number : otherwise;
}

// Parents, children, siblings, aunts and nieces, with their "great" and "grand".
std::optional<Relationship> ReadNearKin(const std::string& key) {
  static const RE2 kForm(absl::StrCat(R"((half)?(?:(\d+)great)?(grand)?()", kAnyNoun, ")"));
  Relationship read{.kind = Relationship::Kind::kDegree};
  std::string greats, grand, noun;
  if (!RE2::FullMatch(key, kForm, &read.prefix, &greats, &grand, &noun)) return std::nullopt;
  read.sex = SexOfNoun(noun);
  const size_t more = NumberOr(greats, 0) + (grand.empty() ? 0 : 1);
  const std::string_view kind = noun == "partner" ? "spouse" : FindKinNoun(noun)->neutral;
  if (kind == "spouse" || kind == "sibling") {
    if (kind == "spouse") read.kind = Relationship::Kind::kPartner;
    read.nearer = read.farther = 1;
    return more == 0 ? std::optional(read) : std::nullopt;
  }
  const bool is_direct = kind == "parent" || kind == "child";
  if (is_direct && more > 0 && grand.empty()) return std::nullopt;
  read.nearer = is_direct ? 0 : 1;
  read.farther = read.nearer + 1 + more;
  read.is_older = kind == "parent" || kind == "auntoruncle";
  return read;
}

std::optional<Relationship> ReadCousin(const std::string& key) {
  static const LazyRE2 kForm = {R"((double)?(half)?(?:(\d+)cousin(?:(\d+)removed)?|cousin))"};
  Relationship read;
  std::string twice, half, degree, removed;
  if (!RE2::FullMatch(key, *kForm, &twice, &half, &degree, &removed)) return std::nullopt;
  read.prefix = JoinPresent({twice, half}, " ");
  read.kind = degree.empty() ? Relationship::Kind::kCousin : Relationship::Kind::kDegree;
  read.nearer = NumberOr(degree, 0) + 1;
  read.farther = read.nearer + NumberOr(removed, 0);
  return read;
}

}  // namespace

std::string KeyOfRelationship(std::string_view words, bool is_neutral) {
  std::string key = absl::StrReplaceAll(
      Fold(words),
      {{"first", "1"}, {"second", "2"},       {"third", "3"},    {"fourth", "4"},   {"fifth", "5"},
       {"sixth", "6"}, {"seventh", "7"},      {"eighth", "8"},   {"ninth", "9"},    {"tenth", "10"},
       {"once", "1"},  {"twice", "2"},        {"thrice", "3"},   {"three", "3"},    {"four", "4"},
       {"times", ""},  {"children", "child"}, {"wives", "wife"}, {" and ", " or "}, {"'s", "'"}});
  static const LazyRE2 kEnding = {R"((\d)(?:st|nd|rd|th|x)|([a-z])s\b)"}, kGap = {R"([\s_-]+)"};
  RE2::GlobalReplace(&key, *kEnding, R"(\1\2)");
  RE2::GlobalReplace(&key, *kGap, "");
  static const LazyRE2 kGreats = {R"((.*?(?:^|[^\dt]))((?:great)+)(.*))"};
  for (std::string before, greats, after; RE2::FullMatch(key, *kGreats, &before, &greats, &after);)
    key = absl::StrCat(before, greats.size() / std::string_view("great").size(), "great", after);
  static const RE2 kLastNoun(absl::StrCat("(.*?)(", kAnyNoun, ")([^']*)"));
  if (std::string before, noun, after;
      is_neutral && RE2::FullMatch(key, kLastNoun, &before, &noun, &after) && noun != "partner")
    return absl::StrCat(before, FindKinNoun(noun)->neutral, after);
  return key;
}

absl::StatusOr<Relationship> Relationship::FromWords(std::string_view words) {
  const std::string key = KeyOfRelationship(words);
  if (key == "ancestor") return Relationship{Kind::kAncestor};
  if (key == "descendant") return Relationship{Kind::kDescendant};
  if (key == "bloodrelative" || key == "relative") return Relationship{Kind::kBloodRelative};
  for (const auto read : {ReadNearKin, ReadCousin}) {
    if (std::optional<Relationship> found = read(key)) return *std::move(found);
  }
  static const RE2 kOtherwise(
      absl::StrCat(R"((?:(?:step|foster|former|half|grand|\d+great)*(?:\d+cousin(?:\d+removed)?|)",
                   kAnyNoun, ")(?:inlaw|byadoption|,notbybirth)?(?:'|$))+"));
  if (RE2::FullMatch(key, kOtherwise)) return Relationship{.key = key};
  return Invalid("`relationship` is ", Quote(words),
                 ". Use words such as \"aunt\", \"great-grandson\", \"half-brother\", \"second "
                 "cousin once removed\", \"sister-in-law\" or \"son by adoption\", or one of: "
                 "cousin, ancestor, descendant, blood relative.");
}

bool Relationship::Includes(size_t up, size_t down) const {
  switch (kind) {
    case Kind::kDegree:
      return std::min(up, down) == nearer && std::max(up, down) == farther &&
             is_older.value_or(up > down) == (up > down);
    case Kind::kCousin:
      return up > 1 && down > 1;
    case Kind::kAncestor:
      return down == 0;
    case Kind::kDescendant:
      return up == 0;
    default:
      return kind == Kind::kBloodRelative;
  }
}

}  // namespace gramps_mcp::tree_service
