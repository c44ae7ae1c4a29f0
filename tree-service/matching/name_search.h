#pragma once

#include <bit>
#include <string>
#include <vector>

#include "tree-service/graph/genealogy.h"

namespace gramps_mcp::tree_service {

// A name as somebody typed it, compared with the names of one tree, which must outlive it.
class NameSearch {
 public:
  static constexpr size_t kMaxWords = 12;

  enum class Demand {
    kAllWords,  // Or of three or more all but one.
    kAnyWord,   // And that only remotely.
  };

  NameSearch(const Genealogy& tree, std::string_view name, Demand demand = Demand::kAllWords);

  bool empty() const { return sought_.empty(); }

  // Whether they may have a score. Far quicker than working it out.
  bool MayMatch(PersonId person) const {
    return std::popcount(static_cast<uint16_t>(words_met_[person] & required_)) >= needed_;
  }

  bool PairsAllWords(PersonId person) const {
    return (words_met_[person] & required_) == required_;
  }

  // About 1 for exactly their name, and 0 if they do not meet the demand.
  double Score(PersonId person) const;

  // "Luella for louella (spelling), Martel".
  std::string Why(PersonId person) const;

  // The sought words that none of theirs matches.
  std::vector<std::string> FailedWords(PersonId person) const;

 private:
  struct Sought {
    std::vector<names::Spelling> spellings;  // As typed, then with its particles or as a title.
    names::Role role;
    bool surname;                                     // By its position.
    std::array<IdVector<WordId, float>, 2> likeness;  // To each of the tree's words, by `NameKind`.
    size_t uses = 0;                                  // Of the words that are like it.
  };
  struct Pairing {
    const NameWord* word = nullptr;
    double degree = 0;
    double worth = 0;
  };
  using Pairings = absl::InlinedVector<Pairing, 4>;

  void Seek(const names::NamePart& part, bool surname);
  void CompareWithTree(size_t at);
  double DegreeOf(const Sought& sought, const NameWord& word) const;
  Pairings Pair(PersonId person) const;
  bool IsRequired(size_t at) const { return (required_ >> at & 1) != 0; }

  const Genealogy& tree_;
  const Demand demand_;
  std::vector<Sought> sought_;
  uint16_t required_ = 0;  // A bit for each sought word but the particles.
  int needed_ = 0;
  bool has_title_ = false;
  // A bit for each sought word that is like one of theirs.
  IdVector<PersonId, uint16_t> words_met_;
};

// The people whom `name` may mean, the likeliest first.
std::vector<PersonId> PeopleNamed(const Genealogy& tree, std::string_view name);

}  // namespace gramps_mcp::tree_service
