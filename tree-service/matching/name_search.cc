#include "tree-service/matching/name_search.h"

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"

namespace gramps_mcp::tree_service {
namespace {

using names::NameKind;
using names::Role;

// By `NameWord::Origin`.
constexpr std::array kWorthOfOrigin = {1.0, 0.97, 0.96, 0.93, 1.0};
constexpr std::array kWordsForOrigin = {"", "nickname", "other name", "husband's surname",
                                        "as one word"};

// These only decide between people who match about equally well.
constexpr double kForRightPosition = 0.03;
constexpr double kForParticle = 0.01;
constexpr double kAgainstFurtherName = 0.015;
constexpr double kForTitleOrChild = 0.0005;

bool IsName(Role role) { return role <= Role::kByname; }

NameKind KindOf(Role role) { return role == Role::kGiven ? NameKind::kGiven : NameKind::kSurname; }

// Of namesakes, somebody with a title is likelier to be meant, and the more so with children.
double ProminenceOf(const Genealogy& tree, const Person& person) {
  if (absl::c_none_of(person.words, [](const NameWord& word) { return word.role == Role::kTitle; }))
    return 0;
  size_t children = 0;
  for (const FamilyId family : person.families) children += tree[family].children.size();
  return kForTitleOrChild * static_cast<double>(1 + std::min<size_t>(children, 10));
}

// A rare name says more than a common one, or than a title.
double WeightInPartialMatch(const NameWord& word, size_t uses) {
  return (IsName(word.role) ? 1 : 0.5) - 0.02 * std::log(static_cast<double>(uses));
}

bool HasInitials(const Person& person, std::string_view initials) {
  std::string own;
  for (const NameWord& word : person.words) {
    if (word.IsPrimary(Role::kGiven) || word.IsPrimary(Role::kSurname))
      own += word.word->spelling.text[0];
  }
  return own == initials;
}

// "JFK", if it is no name and somebody has these initials.
bool StandsForInitials(const Genealogy& tree, std::string_view typed) {
  typed = absl::StripAsciiWhitespace(typed);
  const std::string letters = absl::AsciiStrToLower(typed);
  const bool has_vowel = letters.find_first_of("aeiouy") != std::string::npos;
  return typed.size() >= 2 && typed.size() <= 4 && absl::c_all_of(typed, absl::ascii_isalpha) &&
         (!has_vowel || typed == absl::AsciiStrToUpper(typed)) && !tree.names().Has(letters) &&
         names::FormsOf(letters).empty() &&
         std::ranges::any_of(tree.people().ids(),
                             [&](PersonId id) { return HasInitials(tree[id], letters); });
}

std::vector<names::NamePart> PartsSought(const Genealogy& tree, std::string_view name) {
  names::NameParser parser;
  parser.Read(name, names::NameField::kSought);
  if (StandsForInitials(tree, name)) {
    const names::NamePart initials = std::exchange(parser.parts, {}).front();
    for (const char letter : initials.text) parser.parts.push_back({{letter}, initials.written});
  }
  parser.parts.resize(std::min(parser.parts.size(), NameSearch::kMaxWords));
  return std::move(parser.parts);
}

}  // namespace

NameSearch::NameSearch(const Genealogy& tree, std::string_view name, Demand demand)
    : tree_(tree), demand_(demand), words_met_(tree.people().slots()) {
  const std::vector<names::NamePart> parts = PartsSought(tree, name);
  const auto is_name = [](const names::NamePart& part) { return IsName(part.role); };
  const auto last_name = std::ranges::find_if(std::views::reverse(parts), is_name);
  const size_t comma = name.find(',');
  // Chinese and Korean names start with the surname.
  const bool surname_first = !parts.empty() && !absl::ascii_isascii(parts[0].text[0]);
  for (const names::NamePart& part : parts) {
    const bool surname =
        comma != std::string_view::npos
            ? std::cmp_less(part.written.data() - name.data(), comma)
            : is_name(part) && &part == (surname_first ? parts.data() : &*last_name);
    Seek(part, surname || part.role == Role::kSurname);
  }
  if (required_ == 0) required_ = (1 << sought_.size()) - 1;
  const int words = std::popcount(required_);
  const bool only_initials =
      absl::c_all_of(parts, [](const names::NamePart& part) { return part.text.size() == 1; });
  needed_ = words - (words >= 3 && !only_initials ? 1 : 0);
  if (demand == Demand::kAnyWord) needed_ = 1;
  has_title_ = !parts.empty() && !names::TitleOf(parts[0].text).empty();
  for (size_t at = 0; at < sought_.size(); ++at) CompareWithTree(at);
}

void NameSearch::Seek(const names::NamePart& part, bool surname) {
  if (part.role != Role::kParticle && part.role != Role::kUnknown) required_ |= 1 << sought_.size();
  Sought& sought = sought_.emplace_back(Sought{{names::Spelling(part.text)}, part.role, surname});
  if (!part.joined.empty()) sought.spellings.emplace_back(part.joined);
  if (const std::string_view title = names::TitleOf(part.text);
      !title.empty() && title != part.text)
    sought.spellings.emplace_back(std::string(title));
}

void NameSearch::CompareWithTree(size_t at) {
  Sought& sought = sought_[at];
  sought.likeness.fill(IdVector<WordId, float>(tree_.names().slots()));
  double least = demand_ == Demand::kAnyWord ? 0.01 : names::kMatchingDegree;
  if (!IsName(sought.role)) least = 1;
  for (const auto& [word, bearers] : tree_.names().entries()) {
    // Everybody with a middle initial would otherwise answer to any word.
    const bool initial_alone = word->spelling.text.size() == 1 && needed_ == 1;
    bool is_met = false;
    for (const NameKind kind : {NameKind::kGiven, NameKind::kSurname}) {
      double degree = 0;
      for (const names::Spelling& spelling : sought.spellings)
        degree = std::max(degree, LikenessOf(spelling, word->spelling, kind).degree);
      if (degree < (initial_alone ? 1 : least)) continue;
      sought.likeness[static_cast<int>(kind)][word->id] = static_cast<float>(degree);
      is_met = true;
    }
    if (!is_met) continue;
    sought.uses += bearers.size();
    for (const PersonId person : bearers) words_met_[person] |= 1 << at;
  }
}

double NameSearch::DegreeOf(const Sought& sought, const NameWord& word) const {
  const double degree = sought.likeness[static_cast<int>(KindOf(word.role))][word.word->id];
  if (degree == 1 || degree == 0) return degree;
  // A stored initial stands for a given name, never for the surname that is sought.
  const bool is_initial = word.word->spelling.text.size() == 1;
  // Shared particles make joined surnames look alike, and a byname is seldom what is meant.
  const bool is_too_loose =
      (word.origin == NameWord::Origin::kJoined || word.role == Role::kByname) && degree < 0.85;
  return !IsName(word.role) || (is_initial && sought.surname) || is_too_loose ? 0 : degree;
}

// The best pairs first, and no word of the name twice.
NameSearch::Pairings NameSearch::Pair(PersonId person) const {
  Pairings pairings(sought_.size());
  while (true) {
    Pairing best;
    size_t best_at = 0;
    for (const NameWord& word : tree_[person].words) {
      for (size_t at = 0; at < sought_.size(); ++at) {
        const double degree = pairings[at].word == nullptr ? DegreeOf(sought_[at], word) : 0;
        if (degree == 0) continue;
        const bool misplaced =
            IsName(word.role) && (word.role != Role::kGiven) != sought_[at].surname;
        const double worth =
            degree * (IsName(word.role) ? kWorthOfOrigin[static_cast<int>(word.origin)] : 1) -
            (misplaced ? kForRightPosition : 0);
        const auto uses_it = [&](const Pairing& other) {
          return other.word != nullptr && other.word->role == word.role &&
                 (other.word->word == word.word ||
                  (other.word->written.data() == word.written.data() &&
                   (other.word->origin == NameWord::Origin::kJoined ||
                    word.origin == NameWord::Origin::kJoined)));
        };
        if (worth <= best.worth || std::ranges::any_of(pairings, uses_it)) continue;
        best = {&word, degree, worth};
        best_at = at;
      }
    }
    if (best.word == nullptr) return pairings;
    pairings[best_at] = best;
  }
}

double NameSearch::Score(PersonId id) const {
  if (empty() || !MayMatch(id)) return 0;
  const Person& person = tree_[id];
  const Pairings pairings = Pair(id);
  const bool by_other_name = absl::c_any_of(pairings, [](const Pairing& pairing) {
    return pairing.word != nullptr && pairing.word->role == Role::kGiven &&
           pairing.word->origin == NameWord::Origin::kOtherName;
  });
  const auto is_further = [&](const NameWord& word) {
    if (by_other_name && word.role == Role::kGiven) return false;
    // "Prince Philip" names somebody without their surname.
    const bool is_expected = has_title_ ? word.role == Role::kGiven : IsName(word.role);
    return word.origin == NameWord::Origin::kName && (is_expected || word.role == Role::kOrdinal) &&
           absl::c_none_of(pairings, [&](const Pairing& pairing) {
             return pairing.word != nullptr && pairing.word->written.data() == word.written.data();
           });
  };
  double score = 0, bonus = 0;
  int met = 0;
  for (size_t at = 0; at < pairings.size(); ++at) {
    const bool is_paired = pairings[at].word != nullptr;
    // Henry VI is no match at all for Henry VIII.
    if (demand_ == Demand::kAllWords && !is_paired && sought_[at].role == Role::kOrdinal &&
        absl::c_any_of(person.words,
                       [](const NameWord& word) { return word.role == Role::kOrdinal; }))
      return 0;
    if (!IsRequired(at)) bonus += is_paired ? kForParticle : 0;
    if (!IsRequired(at) || !is_paired) continue;
    score += pairings[at].worth * (demand_ == Demand::kAnyWord
                                       ? WeightInPartialMatch(*pairings[at].word, sought_[at].uses)
                                       : 1);
    ++met;
  }
  if (met < needed_) return 0;
  const int64_t further = std::min<int64_t>(absl::c_count_if(person.words, is_further), 4);
  bonus += ProminenceOf(tree_, person) - kAgainstFurtherName * static_cast<double>(further);
  return std::max(score / std::popcount(required_) + bonus, 0.001);
}

std::string NameSearch::Why(PersonId person) const {
  std::vector<std::string> reasons;
  const char* last_written = nullptr;
  const Pairings pairings = Pair(person);
  for (size_t at = 0; at < pairings.size(); ++at) {
    const auto& [word, degree, worth] = pairings[at];
    const names::Spelling& sought = sought_[at].spellings.front();
    if (word == nullptr) {
      if (IsRequired(at)) reasons.push_back(absl::StrCat("nothing for ", sought.text));
      continue;
    }
    if (std::exchange(last_written, word->written.data()) == word->written.data() && degree == 1)
      continue;
    const std::string_view how =
        degree < names::kMatchingDegree
            ? "only remotely"
            : LikenessOf(sought, word->word->spelling, KindOf(word->role)).how;
    const std::string notes = JoinPresent(
        {word->role == Role::kTitle ? "title" : kWordsForOrigin[static_cast<int>(word->origin)],
         degree < 1 ? std::string(how) : ""},
        ", ");
    reasons.push_back(absl::StrCat(word->written, degree < 1 ? " for " + sought.text : "",
                                   notes.empty() ? "" : " (" + notes + ")"));
  }
  return absl::StrJoin(reasons, ", ");
}

std::vector<std::string> NameSearch::FailedWords(PersonId person) const {
  std::vector<std::string> failed;
  const Pairings pairings = Pair(person);
  for (size_t at = 0; at < pairings.size(); ++at) {
    if (IsRequired(at) && pairings[at].degree < names::kMatchingDegree)
      failed.push_back(sought_[at].spellings.front().text);
  }
  return failed;
}

std::vector<PersonId> PeopleNamed(const Genealogy& tree, std::string_view name) {
  std::vector<std::pair<double, PersonId>> ranked;
  for (const auto demand : {NameSearch::Demand::kAllWords, NameSearch::Demand::kAnyWord}) {
    const NameSearch search(tree, name, demand);
    for (const PersonId person : tree.people().ids()) {
      const double score = search.Score(person);
      // The start of a surname matches only remotely, and is what is typed while completing.
      if (score > 0 && (demand == NameSearch::Demand::kAllWords || search.PairsAllWords(person)))
        ranked.emplace_back(-score, person);
    }
    if (!ranked.empty()) break;
  }
  std::ranges::stable_sort(ranked, {}, [](const auto& match) { return match.first; });
  const auto people = std::views::values(ranked);
  return {people.begin(), people.end()};
}

}  // namespace gramps_mcp::tree_service
