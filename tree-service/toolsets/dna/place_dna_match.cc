#include <cmath>

#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "common/catalog/schema.h"
#include "tree-service/toolsets/dna/placement.h"
#include "tree-service/toolsets/dna/relationships.h"
#include "tree-service/toolsets/dna/tools.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service::dna {
namespace {

constexpr double kMostReportedCm = 3750;
constexpr size_t kHypothesesShown = 8;
constexpr size_t kNamesShown = 6;
constexpr size_t kPlacesNamed = 100;
constexpr int kUsualPlaces = 4;

Json MatchesSchema() {
  Json list = schema::List(
      schema::Closed({{"person", schema::ShortString("A tester's Gramps id.")},
                      {"cm", schema::Of("number", "The total. 0 if they do not match.")}},
                     {"cm"}));
  list["maxItems"] = kMaxTesters;
  return list;
}

struct PlaceMatchArguments : catalog::Arguments {
  Json matches = OrEmpty<Json>("matches", MatchesSchema());
  std::optional<int> born =
      Optional<int>("born", schema::Between(1, 2200, "The match's year of birth."));
  std::optional<double> cm =
      Optional<double>("cm", schema::Of("number", "Alone: list the relationships that fit."));
  std::optional<int> places = Optional<int>(
      "places", schema::Between(1, 500, "How many to name for each hypothesis. Default 4."));
};

// Never 1, since the model can be wrong.
double Shown(double probability) { return std::min(std::round(1000 * probability) / 1000, 0.999); }

absl::Status CheckTotal(double cm) {
  if (cm >= 0 && cm <= kMostReportedCm) return absl::OkStatus();
  return Invalid("`cm` is ", cm, ", but a total lies between 0 and ", kMostReportedCm,
                 ": a parent and child share about ", kWholeGenomeCm, " cM.");
}

absl::Status NothingShared() { return Invalid("A match needs a `cm` above 0 with somebody."); }

absl::StatusOr<Json> ListRelationships(double cm) {
  RETURN_IF_ERROR(CheckTotal(cm));
  if (cm == 0) return NothingShared();
  Json result = {{"assumptions",
                  absl::StrCat(kAssumptions,
                               " Each group is taken to be as common, with one line of descent.")}};
  for (const FittingRelationships& fit : RelationshipsThatFit(cm)) {
    Json& group = result["relationships"].emplace_back(fit.sharing.AsJson());
    group.update({{"could_be", fit.names}, {"probability", Shown(fit.probability)}});
  }
  return result;
}

absl::StatusOr<Evidence> ReadEvidence(const View& view, const PlaceMatchArguments& arguments) {
  Evidence evidence{.born = arguments.born};
  for (const Json& match : arguments.matches) {
    if (!match.contains("person")) return Invalid("Each of several `matches` needs its `person`.");
    ASSIGN_OR_RETURN(const PersonId tester, view.FindPerson(json::Text(match["person"])));
    if (absl::c_contains(evidence.testers, tester))
      return Invalid("`matches` has ", Phrases(view.genealogy()).Who(tester), " twice.");
    evidence.testers.push_back(tester);
    RETURN_IF_ERROR(CheckTotal(evidence.cm.emplace_back(match["cm"].get<double>())));
  }
  if (std::ranges::max(evidence.cm) == 0) return NothingShared();
  return evidence;
}

std::string PlaceInWords(const Phrases& phrases, const MatchPlace& place) {
  std::vector<std::string> names;
  for (const PersonId person : place.people) names.push_back(phrases.Who(person));
  if (place.parents_of) {
    const char* who = !place.unknown_side
                          ? "parents"
                          : (place.unknown_side == kFather ? "unknown father" : "unknown mother");
    names.push_back(absl::StrCat("the ", who, " of ", phrases.Who(*place.parents_of)));
  }
  if (place.kind == MatchPlace::Kind::kPerson) return names[0];
  if (place.unknown_side ||
      (!place.family && !place.people.empty() && !phrases.tree()[place.people[0]].families.empty()))
    names.emplace_back("another partner");
  if (names.empty())
    names.push_back(absl::StrCat("the unknown parents in the family ",
                                 phrases.tree()[*place.family].record->id()));
  return absl::StrCat(place.kind == MatchPlace::Kind::kChild ? "an unrecorded child of "
                                                             : "a child of an unrecorded child of ",
                      absl::StrJoin(names, " and "));
}

Sex SexAt(const Genealogy& tree, const MatchPlace& place) {
  if (place.kind != MatchPlace::Kind::kPerson) return Sex::kUnknown;
  if (place.unknown_side) return place.unknown_side == kFather ? Sex::kMale : Sex::kFemale;
  return tree[place.people[0]].sex;
}

// By tester. The probability is that of all the places, so these do not depend on how many are
// shown.
std::vector<std::vector<std::string>> NamesOfRelationships(const Genealogy& tree,
                                                           Placement& placement,
                                                           const Hypothesis& hypothesis) {
  std::vector<std::vector<std::string>> names(hypothesis.sharing.size());
  for (const MatchPlace& place : hypothesis.places | std::views::take(kPlacesNamed)) {
    const std::vector<std::optional<Degree>> degrees = placement.DegreesOf(place);
    for (size_t at = 0; at < names.size(); ++at) {
      std::string name = degrees[at] ? NameOfDegree(*degrees[at], SexAt(tree, place)) : "unrelated";
      if (names[at].size() < kNamesShown && !absl::c_contains(names[at], name))
        names[at].push_back(std::move(name));
    }
  }
  return names;
}

Json HypothesisAsJson(const Genealogy& tree, Placement& placement, const Evidence& evidence,
                      const Hypothesis& hypothesis, int places_shown) {
  const Phrases phrases(tree);
  const auto places = hypothesis.places | std::views::take(places_shown);
  const std::optional<bool> dates_allow = places.front().dates_allow;
  Json shown = {{"probability", Shown(hypothesis.probability)},
                {"dates_allow", dates_allow ? Json(*dates_allow) : Json()},
                {"place_count", hypothesis.places.size()}};
  for (const MatchPlace& place : places) shown["places"].push_back(PlaceInWords(phrases, place));
  const auto names = NamesOfRelationships(tree, placement, hypothesis);
  for (size_t at = 0; at < evidence.testers.size(); ++at) {
    Json& relationship = shown["relationships"].emplace_back(hypothesis.sharing[at].AsJson());
    relationship.erase("chance");
    relationship.update(
        {{"person", tree[evidence.testers[at]].record->id()}, {"could_be", names[at]}});
  }
  return shown;
}

absl::StatusOr<Json> PlaceMatch(const View& view, const catalog::ToolCall& /*call*/,
                                const PlaceMatchArguments& arguments) {
  const Json::array_t& matches = json::Items(arguments.matches);
  if (arguments.cm.has_value() != matches.empty())
    return Invalid(
        "Give either `matches`, each a `person` of the tree with the `cm` shared, or a `cm` "
        "alone.");
  if (arguments.cm) return ListRelationships(*arguments.cm);
  if (matches.size() == 1 && !matches[0].contains("person"))
    return ListRelationships(matches[0]["cm"].get<double>());
  ASSIGN_OR_RETURN(const Evidence evidence, ReadEvidence(view, arguments));
  const Genealogy& tree = view.genealogy();
  const Phrases phrases(tree);
  Placement placement(tree, evidence);
  Json result = {{"hypotheses", Json::array()},
                 {"elsewhere", Shown(placement.elsewhere())},
                 {"assumptions", AssumptionsFor(view.policy().living)}};
  double not_shown = 1 - placement.elsewhere();
  for (const Hypothesis& hypothesis : placement.hypotheses() | std::views::take(kHypothesesShown)) {
    not_shown -= hypothesis.probability;
    if (Shown(hypothesis.probability) > 0)
      result["hypotheses"].push_back(HypothesisAsJson(tree, placement, evidence, hypothesis,
                                                      arguments.places.value_or(kUsualPlaces)));
  }
  if (Shown(not_shown) > 0) result["other_hypotheses"] = Shown(not_shown);
  if (placement.elsewhere() > 0.5)
    result["note"] =
        "No place fits well. A total may be mistyped, or a link in the tree missing or not by "
        "birth.";
  const auto may_be_alive = [&](PersonId person) { return view.living().MayBeAlive(person); };
  if (const std::optional<Placement::NextTest> next = placement.BestNextTest(may_be_alive)) {
    Json& test = result["next_test"] = phrases.Person(next->person);
    for (const auto& [place, cm] : next->expected_cm)
      test["would_share"].push_back(
          {{"with", PlaceInWords(phrases, *place)}, {"mean_cm", std::lround(cm)}});
  }
  return result;
}

}  // namespace

void RegisterDnaTools(const TreeReader& reader, catalog::Catalog& catalog) {
  catalog.Add(OnView<PlaceMatchArguments>(
      {.name = "place_dna_match",
       .title = "Place a DNA match",
       .description = "Ranks where an unknown match may fit in the tree, from the cM shared with "
                      "testers in it. A hypothesis joins places that the totals cannot tell apart. "
                      "`next_test`: who would best separate the leaders. Give these as "
                      "probabilities, never as facts, and with care.",
       .toolset = "dna",
       .output_schema = schema::Object({{"hypotheses", schema::List(schema::Of("object"))},
                                        {"relationships", schema::List(schema::Of("object"))},
                                        {"assumptions", schema::String()}})},
      reader, PlaceMatch));
}

}  // namespace gramps_mcp::tree_service::dna
