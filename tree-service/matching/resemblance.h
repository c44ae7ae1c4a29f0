// How likely two records are to be one, in points. The two may be of different trees.
#pragma once

#include <string>
#include <vector>

#include "tree-service/matching/place_chain.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service {

// With at least this many points two records are reported as duplicates.
inline constexpr double kDuplicatePoints = 5;

struct Resemblance {
  struct Reason {
    std::string_view text;
    double points;
    const Record* about = nullptr;  // Whom the text ends with, if anybody.
  };

  void Add(double more, std::string_view text, const Record* about = nullptr);
  std::vector<std::string> InWords(
      const Phrases& phrases) const;  // "for: the same day of birth (+4)".

  double points = 0;
  absl::InlinedVector<Reason, 8> reasons;
};

// A person with their tree, since a planned person is compared with those of the real one.
struct PersonIn {
  const Person* operator->() const { return &(*tree)[id]; }

  // The first word of each in the primary name. Null if there is none.
  const Word* given_name() const;
  const Word* surname() const;

  const Genealogy* tree;
  PersonId id;
};

// No points at all for two who cannot be one, as a father and his son.
Resemblance ComparePeople(PersonIn a, PersonIn b);

// Whether one is the other's partner or ancestor, so that merging them would be refused.
bool CannotBeMerged(const Genealogy& tree, PersonId a, PersonId b);

// A place or a source, as far as it is compared.
struct PlaceOrSource {
  static PlaceOrSource Of(const Genealogy& tree, const Record& record);

  const Record* record;
  std::string name;
  std::string context;  // The enclosing places, or the author.
  PlaceChain levels;
};

Resemblance ComparePlacesOrSources(const PlaceOrSource& a, const PlaceOrSource& b);

}  // namespace gramps_mcp::tree_service
