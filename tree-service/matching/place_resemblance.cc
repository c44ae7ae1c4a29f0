// The part of resemblance.h that is about places and sources.
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "tree-service/matching/resemblance.h"

namespace gramps_mcp::tree_service {
namespace {

// The same but for one typo. Different numbers, such as the years of two censuses, are no typo.
// Nor is just any other first letter: Warren and Barren are two counties.
bool NearlySame(const std::string& a, const std::string& b) {
  const auto digits = [](std::string text) {
    std::erase_if(text, [](char c) { return !absl::ascii_isdigit(c); });
    return text;
  };
  constexpr size_t kShortest = 6, kCompared = 60;
  return a.size() >= kShortest && a.size() <= b.size() + 1 && b.size() <= a.size() + 1 &&
         a.size() < kCompared && EditDistance(a, b) == 1 && digits(a) == digits(b) &&
         (a[0] == b[0] || names::IsTypingSlip(a, b) ||
          names::Spelling(a).sound == names::Spelling(b).sound);
}

void ComparePlaceDetails(model::Place<model::Packed> a, model::Place<model::Packed> b,
                         Resemblance& verdict) {
  const std::string_view ours = a.type(), theirs = b.type();
  if (ours != theirs && ours != "Unknown" && theirs != "Unknown")
    verdict.Add(-2, "different types of place");
  double distance = 0;
  for (const auto& [one, other] :
       {std::pair(a.latitude(), b.latitude()), std::pair(a.longitude(), b.longitude())}) {
    double x = 0, y = 0;
    if (!absl::SimpleAtod(one, &x) || !absl::SimpleAtod(other, &y)) return;
    distance += std::abs(x - y);
  }
  verdict.Add(distance < 0.05 ? 2 : -3,
              distance < 0.05 ? "the coordinates agree" : "different coordinates");
}

std::string_view KeyOfLevel(const PlaceLevel& level) {
  return level.region != nullptr ? level.region->name : level.part->key;
}

// No points at all for places that lie in different ones, or one in the other.
Resemblance ComparePlaces(const PlaceOrSource& a, const PlaceOrSource& b, bool same_name) {
  const auto& [fewer, more] = std::minmax(
      a.levels, b.levels, [](const auto& x, const auto& y) { return x.size() < y.size(); });
  const PlaceLevels ours = PlaceLevels(fewer).subspan(1), theirs = PlaceLevels(more).subspan(1);
  if (!AreAmong(ours, theirs) || LiesWithin(more, fewer)) return {};
  if (same_name && !MayBeOnePlace(fewer, more)) return {};
  if (!same_name && fewer[0].region != more[0].region) return {};
  Resemblance verdict;
  verdict.Add(same_name ? 4 : 3, same_name ? "the same name" : "nearly the same name");
  if (ours.size() == theirs.size()) {
    verdict.Add(2, ours.empty() ? "neither lies within another place" : "within the same place");
  } else if (!ours.empty()) {
    // Without its county, a name may be the county's own, or that of another town in the state.
    verdict.Add(0.5, "within the same place, but one leaves a level out");
  }
  if (fewer[0].part->is_qualified != more[0].part->is_qualified)
    verdict.Add(-1.5, "one is called a county, a township or only near");
  ComparePlaceDetails(a.record->as<model::Place>(), b.record->as<model::Place>(), verdict);
  return verdict;
}

}  // namespace

PlaceOrSource PlaceOrSource::Of(const Genealogy& tree, const Record& record) {
  if (record.type() == model::RecordType::kPlace) {
    PlaceChain levels = std::move(ChainsOf(tree, tree.places().Of(record)).front());
    if (levels.empty() || levels[0].place->record != &record) return {&record};
    const auto outer =
        levels | std::views::drop(1) | std::views::reverse | std::views::transform(KeyOfLevel);
    return {&record, std::string(KeyOfLevel(levels[0])), absl::StrJoin(outer, ","),
            std::move(levels)};
  }
  const auto plain = [](std::string_view text) {
    std::vector<std::string> words = PlainWords(text);
    std::erase_if(words, [](const std::string& word) { return word == "the" || word == "of"; });
    return words;
  };
  std::vector<std::string> author = plain(record.as<model::Source>().author());
  std::ranges::sort(author);
  return {&record, absl::StrJoin(plain(record.as<model::Source>().title()), " "),
          absl::StrJoin(author, " ")};
}

Resemblance ComparePlacesOrSources(const PlaceOrSource& a, const PlaceOrSource& b) {
  const bool same_name = a.name == b.name;
  if (a.name.empty() || b.name.empty() || (!same_name && !NearlySame(a.name, b.name))) return {};
  if (a.record->type() == model::RecordType::kPlace) return ComparePlaces(a, b, same_name);
  Resemblance verdict;
  verdict.Add(5, same_name ? "the same title" : "nearly the same title");
  if (a.context.empty() || b.context.empty()) return verdict;
  const bool same = a.context == b.context || NearlySame(a.context, b.context);
  verdict.Add(same ? 2 : -3, same ? "the same author" : "different authors");
  return verdict;
}

}  // namespace gramps_mcp::tree_service
