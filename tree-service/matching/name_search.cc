#include "tree-service/matching/name_search.h"

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"

namespace gramps_mcp::tree_service {
namespace {

// By `NameWord::Origin`.
constexpr std::array kWorthOfOrigin = {1.0, 0.97, 0.96, 0.93};
constexpr std::array kWordsForOrigin = {"", "nickname", "other name", "husband's surname"};

// These only decide between people who match about equally well.
constexpr double kForRightPosition = 0.03;
constexpr double kAgainstFurtherName = 0.015;

}  // namespace

NameSearch::NameSearch(const Genealogy& tree, std::string_view name)
    : tree_(tree), words_met_(tree.people().slots()) {
  std::vector<std::string> words = PlainWords(name);
  words.resize(std::min(words.size(), kMaxWords));
  const size_t before_comma =
      absl::StrContains(name, ',') ? PlainWords(name.substr(0, name.find(','))).size() : 0;
  for (size_t at = 0; at < words.size(); ++at) {
    const bool surname = before_comma > 0 ? at < before_comma : at + 1 == words.size();
    Sought& sought = sought_.emplace_back(Sought{Spelling(std::move(words[at])), surname,
                                                 IdVector<WordId, float>(tree.names().slots())});
    for (const auto& [word, bearers] : tree.names().entries()) {
      // Everybody with a middle initial would otherwise answer to any word.
      const bool initial_alone = word->spelling.text.size() == 1 && words.size() == 1;
      const double degree = LikenessOf(sought.spelling, word->spelling).degree;
      if (degree == 0 || (initial_alone && degree < 1)) continue;
      sought.likeness[word->id] = static_cast<float>(degree);
      for (const PersonId person : bearers) words_met_[person] |= 1 << at;
    }
  }
}

// The best pairs first, and no word of the name twice.
NameSearch::Pairings NameSearch::Pair(PersonId person) const {
  Pairings pairings(sought_.size());
  while (true) {
    Pairing best;
    size_t best_at = 0;
    for (const NameWord& word : tree_[person].words) {
      for (size_t at = 0; at < sought_.size(); ++at) {
        const float likeness = sought_[at].likeness[word.word->id];
        if (likeness == 0 || pairings[at].word != nullptr) continue;
        // A stored initial stands for a given name, never for the surname that is sought.
        if (likeness < 1 && sought_[at].surname && word.word->spelling.text.size() == 1) continue;
        const double worth = likeness * kWorthOfOrigin[static_cast<int>(word.origin)] -
                             (word.surname == sought_[at].surname ? 0 : kForRightPosition);
        const auto uses_it = [&](const Pairing& other) {
          return other.word != nullptr && other.word->word == word.word &&
                 other.word->surname == word.surname;
        };
        if (worth <= best.worth || std::ranges::any_of(pairings, uses_it)) continue;
        best = {&word, worth};
        best_at = at;
      }
    }
    if (best.word == nullptr) return pairings;
    pairings[best_at] = best;
  }
}

double NameSearch::Score(PersonId person) const {
  using Origin = NameWord::Origin;
  if (empty() || !MayMatch(person)) return 0;
  const Pairings pairings = Pair(person);
  if (std::ssize(pairings) - std::ranges::count(pairings, nullptr, &Pairing::word) < needed())
    return 0;
  double score = 0;
  auto further = std::ranges::count(tree_[person].words, Origin::kName, &NameWord::origin);
  for (const Pairing& pairing : pairings) {
    score += pairing.worth;
    if (pairing.word != nullptr && pairing.word->origin == Origin::kName) --further;
  }
  return score / static_cast<double>(sought_.size()) -
         kAgainstFurtherName * static_cast<double>(std::min<int64_t>(further, 4));
}

std::string NameSearch::Why(PersonId person) const {
  std::vector<std::string> reasons;
  for (size_t at = 0; const Pairing& pairing : Pair(person)) {
    const Spelling& sought = sought_[at++].spelling;
    if (pairing.word == nullptr) {
      reasons.push_back(absl::StrCat("nothing for ", sought.text));
      continue;
    }
    const Likeness likeness = LikenessOf(sought, pairing.word->word->spelling);
    const std::string notes = JoinPresent({kWordsForOrigin[static_cast<int>(pairing.word->origin)],
                                           likeness.degree < 1 ? std::string(likeness.how) : ""},
                                          ", ");
    reasons.push_back(absl::StrCat(pairing.word->written,
                                   likeness.degree < 1 ? " for " + sought.text : "",
                                   notes.empty() ? "" : " (" + notes + ")"));
  }
  return absl::StrJoin(reasons, ", ");
}

std::vector<PersonId> PeopleNamed(const Genealogy& tree, std::string_view name) {
  const NameSearch search(tree, name);
  std::vector<std::pair<double, PersonId>> ranked;
  for (const PersonId person : tree.people().ids()) {
    if (const double score = search.Score(person); score > 0) ranked.emplace_back(-score, person);
  }
  std::ranges::stable_sort(ranked, {}, [](const auto& match) { return match.first; });
  const auto people = std::views::values(ranked);
  return {people.begin(), people.end()};
}

}  // namespace gramps_mcp::tree_service
