// The 22 autosomes, each as 128 evenly spaced loci.
#pragma once

#include <cstdint>

#include "tree-service/graph/nodes.h"

namespace gramps_mcp::tree_service::dna {

using Loci = unsigned __int128;

inline constexpr int kAutosomes = 22;
inline constexpr int kSmallestSegmentCm = 6;

// What testing companies report for a parent and child, on average. All totals are on this scale.
inline constexpr double kWholeGenomeCm = 3485;

// The loci at which a parent of this side passes on their own father's copy. `random` chooses one
// outcome.
Loci Meiosis(int autosome, Side side, uint64_t random);

// What a testing company would add to the total for matching at these loci.
double ReportedCm(int autosome, Loci matching);

}  // namespace gramps_mcp::tree_service::dna
