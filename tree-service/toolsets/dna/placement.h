// Ranks the places in a tree by how well they explain what an unknown person shares with testers.
#pragma once

#include "tree-service/dna/gene_drop.h"
#include "tree-service/toolsets/dna/places.h"

namespace gramps_mcp::tree_service::dna {

struct Evidence {
  std::vector<PersonId> testers;
  std::vector<double> cm;  // By tester.
  std::optional<int> born;
};

// Places that would share about as much with each tester.
struct Hypothesis {
  std::vector<MatchPlace> places;  // The likeliest first.
  double probability = 0;
  std::vector<Sharing> sharing;  // By tester.
};

class Placement {
 public:
  // Both must outlive this object.
  Placement(const Genealogy& tree, const Evidence& evidence);

  const std::vector<Hypothesis>& hypotheses() const { return hypotheses_; }  // The likeliest first.
  double elsewhere() const { return elsewhere_; }  // The probability of no place in the tree.

  std::vector<std::optional<Degree>> DegreesOf(const MatchPlace& place);  // By tester.

  struct NextTest {
    PersonId person;
    std::vector<std::pair<const MatchPlace*, double>> expected_cm;
  };
  // Of those who `can_test`, whose total would differ most between the leading places.
  std::optional<NextTest> BestNextTest(absl::FunctionRef<bool(PersonId)> can_test);

 private:
  std::vector<Hypothesis> PromisingHypotheses() const;
  Node NodeFor(const MatchPlace& place);

  const Genealogy& tree_;
  const Evidence& evidence_;
  Kindred kindred_;
  std::vector<Node> testers_;
  std::vector<Generations> above_testers_;
  std::vector<Hypothesis> hypotheses_;
  double elsewhere_ = 1;
};

}  // namespace gramps_mcp::tree_service::dna
