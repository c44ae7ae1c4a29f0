#include "tree-service/dna/genome.h"

#include <bit>
#include <cmath>
#include <random>

#include "absl/base/no_destructor.h"

namespace gramps_mcp::tree_service::dna {
namespace {

constexpr int kLoci = 128;

// Lengths in cM, by `Side`. From table 1 of Kong and others, "A high-resolution recombination map
// of the human genome", Nature Genetics 31 (2002), 241-247.
constexpr std::array<std::array<double, 2>, kAutosomes> kMapLengths = {
    {{195.12, 345.41}, {189.55, 325.41}, {160.71, 275.64}, {146.54, 259.06}, {151.20, 260.19},
     {137.62, 241.59}, {128.35, 230.33}, {107.94, 209.94}, {117.25, 198.20}, {133.89, 218.13},
     {109.36, 195.53}, {135.54, 206.64}, {101.31, 155.88}, {94.62, 142.36},  {102.57, 154.96},
     {108.10, 149.62}, {108.56, 161.53}, {98.62, 142.57},  {92.64, 126.82},  {74.72, 121.97},
     {47.31, 76.40},   {48.96, 82.76}}};
constexpr double kBothMapsCm = 2590.48 + 4280.94;

// Past each end of a segment, two people go on matching by chance for a while.
constexpr double kOverrunCm = 0.5;

// One crossover makes another near it less likely: of events that fall at random, only every fifth
// is a chiasma. Half of those involve the copy that is passed on.
constexpr int kEventsPerChiasma = 5;
constexpr size_t kOutcomes = 2048;  // Drawn once for each autosome and side.

Loci DrawMeiosis(double length_cm, std::mt19937_64& random) {
  const double loci_per_event = kLoci / (length_cm / 100 * 2 * kEventsPerChiasma);
  Loci loci = 0;
  double at = 0;
  for (uint64_t event = random() % kEventsPerChiasma;; ++event) {
    at -= loci_per_event * std::log1p(-std::ldexp(static_cast<double>(random() >> 11), -53));
    if (at >= kLoci) return loci;
    if (event % kEventsPerChiasma == 0 && random() % 2 == 0)
      loci ^= ~Loci{0} << static_cast<int>(at);
  }
}

std::vector<Loci> DrawOutcomes() {
  std::mt19937_64 random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp,
                              // bugprone-random-generator-seed): answers must repeat.
  std::vector<Loci> outcomes;
  for (const std::array<double, 2>& lengths : kMapLengths) {
    for (const double length : lengths)
      std::generate_n(std::back_inserter(outcomes), kOutcomes,
                      [&] { return DrawMeiosis(length, random); });
  }
  return outcomes;
}

int CountOf(Loci loci) {
  return std::popcount(static_cast<uint64_t>(loci)) +
         std::popcount(static_cast<uint64_t>(loci >> 64));
}

}  // namespace

Loci Meiosis(int autosome, Side side, uint64_t random) {
  static const absl::NoDestructor<std::vector<Loci>> kDrawn(DrawOutcomes());
  const Loci loci = (*kDrawn)[(2 * autosome + side) * kOutcomes + random / 2 % kOutcomes];
  return random % 2 == 0 ? loci : ~loci;
}

double ReportedCm(int autosome, Loci matching) {
  if (matching == 0) return 0;
  const double cm_per_locus = (kMapLengths[autosome][kFather] + kMapLengths[autosome][kMother]) /
                              kBothMapsCm * kWholeGenomeCm / kLoci;
  const int shortest = static_cast<int>(std::lround(kSmallestSegmentCm / cm_per_locus));
  Loci starts = matching;  // Of stretches that are long enough.
  for (int shift = 1; shift < shortest; ++shift) starts &= starts >> 1;
  Loci kept = starts;
  for (int shift = 1; shift < shortest; ++shift) kept |= kept << 1;
  const Loci inner_ends = (kept ^ (kept >> 1)) << 1;
  return CountOf(kept) * cm_per_locus + CountOf(inner_ends) * kOverrunCm;
}

}  // namespace gramps_mcp::tree_service::dna
