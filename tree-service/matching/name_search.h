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

  NameSearch(const Genealogy& tree, std::string_view name);

  bool empty() const { return sought_.empty(); }

  // Whether they may have a score. Far quicker than working it out.
  bool MayMatch(PersonId person) const { return std::popcount(words_met_[person]) >= needed(); }

  // About 1 for exactly their name. 0 unless all words match, or of three or more all but one.
  double Score(PersonId person) const;

  // "Luella for louella (spelling); Martel".
  std::string Why(PersonId person) const;

 private:
  struct Sought {
    Spelling spelling;
    bool surname;                      // By its position.
    IdVector<WordId, float> likeness;  // To each of the tree's words.
  };
  struct Pairing {
    const NameWord* word = nullptr;
    double worth = 0;
  };
  using Pairings = absl::InlinedVector<Pairing, 4>;

  int needed() const { return static_cast<int>(sought_.size()) - (sought_.size() >= 3 ? 1 : 0); }
  Pairings Pair(PersonId person) const;

  const Genealogy& tree_;
  std::vector<Sought> sought_;
  // A bit for each sought word that is like one of theirs.
  IdVector<PersonId, uint16_t> words_met_;
};

// The people whom `name` may mean, the likeliest first.
std::vector<PersonId> PeopleNamed(const Genealogy& tree, std::string_view name);

}  // namespace gramps_mcp::tree_service
