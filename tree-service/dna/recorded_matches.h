// Matches as Gramps Web's DNA view keeps them: an association called "DNA", with a table of
// segments in a note on it or on one of its citations.
#pragma once

#include "tree-service/graph/genealogy.h"

namespace gramps_mcp::tree_service::dna {

struct RecordedMatch {
  PersonId person;
  double cm = 0;             // Without the X chromosome.
  double comparable_cm = 0;  // Only the segments that are long enough for the model.
  double longest_cm = 0;
  int segments = 0;
};

// Those that are recorded on either of the two, each once.
std::vector<RecordedMatch> MatchesOf(const Genealogy& tree, PersonId person);

}  // namespace gramps_mcp::tree_service::dna
