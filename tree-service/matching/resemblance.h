// How likely two records are to be one, in points. The two may be of different trees.
#pragma once

#include <string>
#include <vector>

#include "tree-service/graph/genealogy.h"

namespace gramps_mcp::tree_service {

// From here on two records are reported as duplicates.
inline constexpr double kDuplicatePoints = 5;

struct Resemblance {
  struct Reason {
    std::string_view text;
    double points;
  };

  void Add(double more, std::string_view text);
  std::vector<std::string> InWords() const;  // "for: the same day of birth (+4)".

  double points = 0;
  absl::InlinedVector<Reason, 8> reasons;
};

struct PersonIn {
  const Genealogy::Person* operator->() const { return &tree->people()[number]; }

  // The first word of each in the primary name. Null if there is none.
  const Genealogy::Word* given_name() const;
  const Genealogy::Word* surname() const;

  const Genealogy* tree;
  int number;
};

// No points at all for two who cannot be one, as a father and his son.
Resemblance ComparePeople(PersonIn a, PersonIn b);

// A place or a source, as far as it is compared.
struct Entry {
  static Entry Of(const Genealogy& tree, const Record& record);

  const Record* record;
  std::string name;
  std::string context;  // The enclosing places, or the author.
};

Resemblance CompareEntries(const Entry& a, const Entry& b);

}  // namespace gramps_mcp::tree_service
