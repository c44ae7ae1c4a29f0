// What is missing: sources for the facts that are there, and the facts that are not.
#include <bit>
#include <bitset>

#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "tree-service/privacy/living.h"
#include "tree-service/toolsets/research/checks/finding.h"

namespace gramps_mcp::tree_service::research {
namespace {

void FindUncited(const Genealogy& tree, const Record& holder, int generation, Findings& findings) {
  for (const model::Packed link : holder["event_ref_list"]) {
    const int number = tree.NumberOf(model::RecordType::kEvent, link["ref"].text());
    if (number == kNone || !IsPrincipal(link) || !link["citation_list"].IsBlank()) continue;
    const Genealogy::Event& event = tree.events()[number];
    if (!(*event.record)["citation_list"].IsBlank()) continue;
    const bool vital = event.type == "Birth" || event.type == "Marriage" || event.type == "Death";
    findings.push_back(
        {Finding::Kind::kUncited,
         2 * generation + (vital ? 0 : 1),
         {&holder, event.record},
         [&holder, &event, number](const Phrases& phrases) {
           Finding::Words words{
               absl::StrCat("No source for the ", event.type, " of ", phrases.Label(holder), "."),
               {JoinPresent({std::string(event.type), phrases.Occasion(number)}, " ")},
               absl::StrCat("Cite a record on ", event.record->id(), ".")};
           if (!holder["citation_list"].IsBlank())
             words.evidence.push_back(
                 absl::StrCat(holder.id(), " itself has a citation, which may cover it"));
           return words;
         }});
  }
}

// The most useful to close first.
enum Gap {
  kParents,
  kFather,
  kMother,
  kName,
  kBirthDate,
  kBirthPlace,
  kMarriage,
  kDeath,
  kGapCount
};
constexpr std::array<std::string_view, kGapCount> kGapNames = {
    "parents",       "father",         "mother",   "full name",
    "date of birth", "place of birth", "marriage", "death"};
using Gaps = std::bitset<kGapCount>;

Gaps GapsOf(const Genealogy& tree, int number, bool alive) {
  const Genealogy::Person& person = tree.people()[number];
  const bool father = tree.ParentOf(number, 0).person != kNone;
  const bool mother = tree.ParentOf(number, 1).person != kNone;
  const auto has_name = [&](bool surname) {
    return absl::c_any_of(person.words, [&](const Genealogy::NameWord& word) {
      return word.origin == Genealogy::NameWord::Origin::kName && word.surname == surname;
    });
  };
  const auto lacks_marriage = [&](int own) {
    const Genealogy::Family& family = tree.families()[own];
    const int partner = family.PartnerOf(number);
    return partner != kNone && !tree.people()[partner].stub &&
           (*family.record)["type"].text() != "Unmarried" &&
           absl::c_none_of(family.events,
                           [&](int event) { return tree.events()[event].when.known(); });
  };
  Gaps gaps;
  gaps[kParents] = !father && !mother;
  gaps[kFather] = !father && mother;
  gaps[kMother] = father && !mother;
  gaps[kName] = !has_name(true) || !has_name(false);
  gaps[kBirthDate] = !person.born.known();
  gaps[kBirthPlace] = person.birth == kNone || tree.events()[person.birth].place == kNone;
  gaps[kMarriage] = absl::c_any_of(person.families, lacks_marriage);
  gaps[kDeath] = !alive && !person.died.known();
  return gaps;
}

Finding::Words ExplainGaps(const Genealogy& tree, int number, Gaps gaps, const Phrases& phrases) {
  const Genealogy::Person& person = tree.people()[number];
  std::vector<std::string_view> missing;
  for (int gap = 0; gap < kGapCount; ++gap) {
    if (gaps[gap]) missing.push_back(kGapNames[gap]);
  }
  Finding::Words words{
      absl::StrCat("Unknown for ", phrases.Who(number), ": ", absl::StrJoin(missing, ", "), ".")};
  const auto known = [&](std::string_view what, int event) {
    if (const std::string occasion = phrases.Occasion(event);
        !occasion.empty() && words.evidence.size() < 3)
      words.evidence.push_back(absl::StrCat(what, " ", occasion));
  };
  for (const int event : tree.LifeEvents(number)) known(tree.events()[event].type, event);
  for (const int family : person.families) {
    for (const Genealogy::ChildLink& link : tree.families()[family].children | std::views::take(1))
      known("A child was born", tree.people()[link.child].birth);
  }
  if (gaps[kParents] || gaps[kFather] || gaps[kMother]) {
    words.next_step =
        gaps[kBirthDate] || gaps[kBirthPlace]
            ? "Look for a marriage or death record, which often gives parents, age and birthplace."
            : "Look for the birth or baptism record, which should name the parents.";
  } else if (gaps[kName] || gaps[kMarriage]) {
    words.next_step = "Look for the marriage record, near where the first child was born.";
  } else if (gaps[kBirthDate] || gaps[kBirthPlace]) {
    words.next_step = "Look for a baptism where the parents lived, or for an age in a census.";
  } else {
    words.next_step = "Look for a burial, a will or a death record where they last lived.";
  }
  return words;
}

}  // namespace

void CheckSources(const Genealogy& tree, const Scope& scope, Findings& findings) {
  for (int person = 0; person < std::ssize(tree.people()); ++person) {
    if (scope.Has(person))
      FindUncited(tree, *tree.people()[person].record, scope.GenerationOf(person), findings);
  }
  for (const Genealogy::Family& family : tree.families()) {
    if (!scope.HasParentOf(family)) continue;
    const int parent = family.parents[scope.Has(family.parents[0]) ? 0 : 1];
    FindUncited(tree, *family.record, scope.GenerationOf(parent), findings);
  }
}

void CheckGaps(const Genealogy& tree, const Scope& scope, Findings& findings) {
  const std::vector<bool> alive = WhoMayBeAlive(tree, Today());
  for (int person = 0; person < std::ssize(tree.people()); ++person) {
    if (!scope.Has(person) || tree.people()[person].stub) continue;
    const Gaps gaps = GapsOf(tree, person, alive[person]);
    if (gaps.none()) continue;
    const int first_gap = std::countr_zero(gaps.to_ulong());
    findings.push_back({Finding::Kind::kGap,
                        scope.GenerationOf(person) * kGapCount + first_gap,
                        {tree.people()[person].record},
                        [&tree, person, gaps](const Phrases& phrases) {
                          return ExplainGaps(tree, person, gaps, phrases);
                        }});
  }
}

}  // namespace gramps_mcp::tree_service::research
