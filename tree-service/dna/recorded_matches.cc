#include "tree-service/dna/recorded_matches.h"

#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "re2/re2.h"
#include "tree-service/dna/genome.h"

namespace gramps_mcp::tree_service::dna {
namespace {

using Cells = std::vector<std::string>;

struct Segment {
  bool operator==(const Segment&) const = default;

  // As the same one does in the tables of two companies.
  bool LiesMostlyIn(const Segment& other) const {
    return *this == other ||
           (chromosome == other.chromosome &&
            2 * (std::min(end, other.end) - std::max(start, other.start)) > end - start);
  }

  int chromosome = 0;
  double start = 0;
  double end = 0;
  double cm = 0;
};

// These are the columns of a table without headings.
struct Columns {
  size_t Last() const { return std::max({chromosome, start, end, cm}); }

  size_t chromosome = 0;
  size_t start = 1;
  size_t end = 2;
  size_t cm = 3;
};

Cells CellsOf(std::string_view line) {
  const auto separates = [&](char sign) { return std::ranges::count(line, sign) >= 3; };
  const char separator = separates('\t') ? '\t' : (separates(';') ? ';' : ',');
  Cells cells = absl::StrSplit(absl::StrReplaceAll(line, {{"\"", ""}}), separator);
  for (std::string& cell : cells) absl::StripAsciiWhitespace(&cell);
  return cells;
}

std::optional<Columns> ColumnsNamedIn(const Cells& cells) {
  static const LazyRE2 kChromosome = {"(?i)^chr"}, kStart = {"(?i)start"},
                       kEnd = {R"((?i)\b(end|stop))"}, kLength = {"(?i)^length"},
                       kCm = {R"((?i)^cm|centimorgan|\bcm\b|genetic distance)"};
  const auto find = [&](const RE2& name) {
    return static_cast<size_t>(
        std::ranges::find_if(
            cells, [&](const std::string& cell) { return RE2::PartialMatch(cell, name); }) -
        cells.begin());
  };
  const size_t cm = find(*kCm);
  const Columns columns{find(*kChromosome), find(*kStart), find(*kEnd),
                        cm < cells.size() ? cm : find(*kLength)};
  return columns.Last() < cells.size() ? std::optional(columns) : std::nullopt;
}

double NumberIn(const std::string& cell, const char* comma_as) {
  double number = 0;
  return absl::SimpleAtod(absl::StrReplaceAll(cell, {{",", comma_as}}), &number) ? number : 0;
}

void ReadSegments(std::string_view table, std::vector<Segment>& segments) {
  constexpr double kLongestAutosomeCm = 300;
  static const LazyRE2 kChromosomeNumber = {R"((?i)(?:chr)?(\d+))"};
  Columns columns;
  for (const std::string_view line : absl::StrSplit(table, '\n')) {
    const Cells cells = CellsOf(line);
    columns = ColumnsNamedIn(cells).value_or(columns);
    if (columns.Last() >= cells.size()) continue;
    Segment segment{.start = NumberIn(cells[columns.start], ""),
                    .end = NumberIn(cells[columns.end], ""),
                    .cm = NumberIn(cells[columns.cm], ".")};
    if (RE2::FullMatch(cells[columns.chromosome], *kChromosomeNumber, &segment.chromosome) &&
        segment.chromosome <= kAutosomes && segment.cm > 0 && segment.cm < kLongestAutosomeCm)
      segments.push_back(segment);
  }
}

// The longest first.
std::vector<Segment> WithoutRepeats(std::vector<Segment> segments) {
  constexpr size_t kMostSegments = 1000;
  std::ranges::stable_sort(segments, std::greater(), &Segment::cm);
  std::vector<Segment> kept;
  for (const Segment& segment : segments | std::views::take(kMostSegments)) {
    if (std::ranges::none_of(kept, std::bind_front(&Segment::LiesMostlyIn, segment)))
      kept.push_back(segment);
  }
  return kept;
}

RecordedMatch MatchIn(const Snapshot& records, model::PersonRef<model::Packed> link,
                      PersonId other) {
  std::vector<Segment> segments;
  const auto read_notes = [&](const auto& holder) {
    for (const std::string_view note : holder.notes())
      ReadSegments(records.Get<model::Note>(note).text().string(), segments);
  };
  read_notes(link);
  for (const std::string_view citation : link.citations())
    read_notes(records.Get<model::Citation>(citation));
  RecordedMatch match{.person = other};
  for (const Segment& segment : WithoutRepeats(std::move(segments))) {
    ++match.segments;
    match.cm += segment.cm;
    if (segment.cm >= kSmallestSegmentCm) match.comparable_cm += segment.cm;
    match.longest_cm = std::max(match.longest_cm, segment.cm);
  }
  match.cm = std::round(10 * match.cm) / 10;
  return match;
}

}  // namespace

std::vector<RecordedMatch> MatchesOf(const Genealogy& tree, PersonId person) {
  const Record& own = *tree[person].record;
  std::vector<RecordedMatch> matches;
  absl::flat_hash_map<PersonId, size_t> positions;
  const auto add = [&](model::PersonRef<model::Packed> link, std::string_view handle) {
    const std::optional<PersonId> other = tree.people().Find(handle);
    if (link.relation() != "DNA" || !other || other == person) return;
    const RecordedMatch match = MatchIn(tree.records(), link, *other);
    const auto [position, is_new] = positions.emplace(*other, matches.size());
    if (is_new) matches.push_back(match);
    if (match.cm > matches[position->second].cm) matches[position->second] = match;
  };
  for (const auto link : own.as<model::Person>().associations()) add(link, link.ref());
  for (const Record* other : tree.records().Referrers(own.handle())) {
    for (const auto link : other->as<model::Person>().associations()) {
      if (link.ref() == own.handle()) add(link, other->handle());
    }
  }
  std::ranges::stable_sort(matches, std::greater(), &RecordedMatch::cm);
  return matches;
}

}  // namespace gramps_mcp::tree_service::dna
