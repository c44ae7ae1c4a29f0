#include "tree-service/dna/recorded_matches.h"

#include <cmath>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "re2/re2.h"
#include "tree-service/dna/genome.h"

namespace gramps_mcp::tree_service::dna {
namespace {

using Cells = std::vector<std::string>;
using Segments = std::map<std::pair<int, std::string>, double>;  // By chromosome and start.

// Without a heading, the columns are chromosome, start, end and cM.
struct Columns {
  size_t chromosome = 0;
  size_t start = 1;
  size_t cm = 3;
};

Cells CellsOf(std::string_view line) {
  const char separator =
      absl::StrContains(line, '\t') ? '\t' : (std::ranges::count(line, ';') >= 3 ? ';' : ',');
  Cells cells = absl::StrSplit(absl::StrReplaceAll(line, {{"\"", ""}}), separator);
  for (std::string& cell : cells) absl::StripAsciiWhitespace(&cell);
  return cells;
}

std::optional<Columns> ColumnsNamedIn(const Cells& cells) {
  static const LazyRE2 kChromosome = {"(?i)^chr"}, kStart = {"(?i)start"},
                       kCm = {R"((?i)^cm|centimorgan|\bcm\b|genetic distance)"};
  const auto find = [&](const RE2& name) {
    return static_cast<size_t>(
        std::ranges::find_if(
            cells, [&](const std::string& cell) { return RE2::PartialMatch(cell, name); }) -
        cells.begin());
  };
  const Columns columns{find(*kChromosome), find(*kStart), find(*kCm)};
  return std::max({columns.chromosome, columns.start, columns.cm}) < cells.size()
             ? std::optional(columns)
             : std::nullopt;
}

void ReadSegments(std::string_view table, Segments& segments) {
  constexpr double kLongestAutosomeCm = 300;
  Columns columns;
  for (const std::string_view line : absl::StrSplit(table, '\n')) {
    const Cells cells = CellsOf(line);
    columns = ColumnsNamedIn(cells).value_or(columns);
    int chromosome = 0;
    double cm = 0;
    if (std::max({columns.chromosome, columns.start, columns.cm}) < cells.size() &&
        RE2::FullMatch(cells[columns.chromosome], R"((?i)(?:chr)?(\d+))", &chromosome) &&
        chromosome <= kAutosomes &&
        absl::SimpleAtod(absl::StrReplaceAll(cells[columns.cm], {{",", "."}}), &cm) && cm > 0 &&
        cm < kLongestAutosomeCm)
      segments[{chromosome, cells[columns.start]}] = cm;
  }
}

RecordedMatch MatchIn(const Snapshot& records, model::PersonRef<model::Packed> link,
                      PersonId other) {
  Segments segments;
  const auto read_notes = [&](const auto& holder) {
    for (const std::string_view note : holder.notes())
      ReadSegments(records.Get<model::Note>(note).text().string(), segments);
  };
  read_notes(link);
  for (const std::string_view citation : link.citations())
    read_notes(records.Get<model::Citation>(citation));
  RecordedMatch match{.person = other, .segments = static_cast<int>(segments.size())};
  for (const double cm : std::views::values(segments)) {
    match.cm += cm;
    match.longest_cm = std::max(match.longest_cm, cm);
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
