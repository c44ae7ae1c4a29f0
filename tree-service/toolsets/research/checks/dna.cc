#include <cmath>

#include "tree-service/dna/gene_drop.h"
#include "tree-service/dna/kindred.h"
#include "tree-service/dna/recorded_matches.h"
#include "tree-service/toolsets/research/checks/finding.h"

namespace gramps_mcp::tree_service::research {
namespace {

constexpr double kLeastUnlinkedCm = 20;  // Smaller matches mostly go back further than any tree.
constexpr int kCheckDraws = 400;

// In square roots of cM: what is surely near enough to the average, and how much companies differ.
constexpr double kSurelyNear = 3;
constexpr double kAllowance = 2;

void CheckMatch(const Genealogy& tree, PersonId person, const dna::RecordedMatch& match,
                Findings& findings) {
  const dna::Kindred kindred(tree, std::array{person, match.person},
                             dna::Kindred::Reach::kAncestors);
  const double share =
      dna::ExpectedShares(kindred.graph(), kindred.NodeOf(person)).Of(kindred.NodeOf(match.person));
  const double root = std::sqrt(match.comparable_cm);
  if (std::abs(root - std::sqrt(share * dna::kWholeGenomeCm)) < kSurelyNear) return;
  const bool is_linked = share > 0;
  const dna::Sharing sharing =
      is_linked ? dna::SharingBetween(tree, person, match.person, kCheckDraws) : dna::Sharing();
  if (root > std::sqrt(sharing.low_cm) - kAllowance &&
      (root < std::sqrt(sharing.high_cm) + kAllowance || match.comparable_cm < kLeastUnlinkedCm))
    return;
  Finding finding{is_linked ? Finding::Kind::kUnlikely : Finding::Kind::kGap,
                  -static_cast<int>(match.cm),
                  {tree[person].record, tree[match.person].record}};
  finding.rule = "dna";
  finding.facts = static_cast<uint32_t>(match.cm);
  finding.explain = [=](const Phrases& phrases) {
    return Finding::Words{
        absl::StrCat(phrases.Who(person), " and ", phrases.Who(match.person), " share ", match.cm,
                     " cM, which the tree may not explain."),
        {is_linked ? absl::StrCat("Its lines by birth would give ", std::lround(sharing.low_cm),
                                  " to ", std::lround(sharing.high_cm), " cM in 99 cases of 100.")
                   : "It has no line by birth between them.",
         std::string(dna::kAssumptions)},
        "See that the note has all the segments, then try place_dna_match."};
  };
  findings.push_back(std::move(finding));
}

}  // namespace

void CheckDna(const View& view, const Scope& scope, Findings& findings) {
  const Genealogy& tree = view.genealogy();
  absl::flat_hash_set<PersonId> done;
  for (const PersonId person : tree.people().ids()) {
    if (tree[person].record->fields()[field::kPersonRefList].IsBlank()) continue;
    done.insert(person);
    for (const dna::RecordedMatch& match : dna::MatchesOf(tree, person)) {
      if (match.segments > 0 && !done.contains(match.person) &&
          (scope.Has(person) || scope.Has(match.person)))
        CheckMatch(tree, person, match, findings);
    }
  }
}

}  // namespace gramps_mcp::tree_service::research
