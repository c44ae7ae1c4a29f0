// What is missing: sources for the facts that are there, and the facts that are not.
#include <bit>
#include <bitset>

#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "tree-service/toolsets/research/checks/finding.h"

namespace gramps_mcp::tree_service::research {
namespace {

void FindUncited(const Genealogy& tree, const Record& holder, int generation, Findings& findings) {
  for (const auto link : holder.as<model::AnyRecord>().events()) {
    const std::optional<EventId> id = tree.events().Find(link.ref());
    if (!id || !IsPrincipal(link) || !link.citations().empty()) continue;
    const Event& event = tree[*id];
    if (!event.record->as<model::Event>().citations().empty() || event.IsDenied()) continue;
    const bool vital = event.type == "Birth" || event.type == "Marriage" || event.type == "Death";
    findings.push_back(
        {Finding::Kind::kUncited,
         2 * generation + (vital ? 0 : 1),
         {&holder, event.record},
         [&holder, &event, id](const Phrases& phrases) {
           Finding::Words words{
               absl::StrCat("No source for the ", event.type, " of ", phrases.Label(holder), "."),
               {phrases.Date(*id)},
               absl::StrCat("Cite ", event.record->id(), ".")};
           if (!holder.as<model::AnyRecord>().citations().empty())
             words.evidence.push_back(absl::StrCat(holder.id(), " has a general citation"));
           return words;
         }});
  }
}

// The most useful to close first.
enum Gap {
  kNoParents,
  kNoFather,
  kNoMother,
  kNoName,
  kNoBirthDate,
  kNoBirthPlace,
  kNoMarriage,
  kNoDeath,
  kGapCount
};
constexpr std::array<std::string_view, kGapCount> kGapNames = {
    "parents",       "father",         "mother",   "full name",
    "date of birth", "place of birth", "marriage", "death"};
using Gaps = std::bitset<kGapCount>;

Gaps GapsOf(const Genealogy& tree, PersonId id, bool alive) {
  const Person& person = tree[id];
  const bool father = tree.ParentOf(id, kFather).person.has_value();
  const bool mother = tree.ParentOf(id, kMother).person.has_value();
  const auto has_name = [&](bool surname) {
    return absl::c_any_of(person.words, [&](const NameWord& word) {
      return word.IsPrimary(surname ? names::Role::kSurname : names::Role::kGiven);
    });
  };
  const auto lacks_marriage = [&](FamilyId own) {
    const Family& family = tree[own];
    const std::optional<PersonId> partner = family.PartnerOf(id);
    return partner && !tree[*partner].stub &&
           family.record->as<model::Family>().type() != "Unmarried" &&
           absl::c_none_of(family.events, [&](EventId event) { return tree[event].when.known(); });
  };
  Gaps gaps;
  gaps[kNoParents] = !father && !mother;
  gaps[kNoFather] = !father && mother;
  gaps[kNoMother] = father && !mother;
  gaps[kNoName] = !has_name(true) || !has_name(false);
  gaps[kNoBirthDate] = !person.born.known();
  gaps[kNoBirthPlace] = !person.birth || !tree[*person.birth].place;
  gaps[kNoMarriage] = absl::c_any_of(person.families, lacks_marriage);
  gaps[kNoDeath] = !alive && !person.died.known();
  return gaps;
}

Finding::Words ExplainGaps(const Genealogy& tree, PersonId id, Gaps gaps, const Phrases& phrases) {
  const Person& person = tree[id];
  std::vector<std::string_view> missing;
  for (int gap = 0; gap < kGapCount; ++gap) {
    if (gaps[gap]) missing.push_back(kGapNames[gap]);
  }
  Finding::Words words{
      absl::StrCat("Unknown for ", phrases.Who(id), ": ", absl::StrJoin(missing, ", "), ".")};
  const auto known = [&](std::string_view what, std::optional<EventId> event) {
    if (const std::string occasion = phrases.Occasion(event);
        !occasion.empty() && words.evidence.size() < 3)
      words.evidence.push_back(absl::StrCat(what, " ", occasion));
  };
  for (const EventId event : tree.LifeEvents(id)) known(tree[event].type, event);
  for (const FamilyId family : person.families) {
    for (const ChildLink& link : tree[family].children | std::views::take(1))
      known("A child was born", tree[link.child].birth);
  }
  if (gaps[kNoParents] || gaps[kNoFather] || gaps[kNoMother]) {
    words.next_step =
        gaps[kNoBirthDate] || gaps[kNoBirthPlace]
            ? "Look for a marriage or death record, which often gives parents, age and birthplace."
            : "Look for the birth or baptism record, which should name the parents.";
  } else if (gaps[kNoName] || gaps[kNoMarriage]) {
    words.next_step = "Look for the marriage record, near where the first child was born.";
  } else if (gaps[kNoBirthDate] || gaps[kNoBirthPlace]) {
    words.next_step = "Look for a baptism where the parents lived, or for an age in a census.";
  } else {
    words.next_step = "Look for a burial, a will or a death record where they last lived.";
  }
  return words;
}

}  // namespace

void CheckSources(const View& view, const Scope& scope, Findings& findings) {
  const Genealogy& tree = view.genealogy();
  for (const PersonId person : tree.people().ids()) {
    if (scope.Has(person))
      FindUncited(tree, *tree[person].record, scope.GenerationOf(person), findings);
  }
  for (const FamilyId id : tree.families().ids()) {
    const Family& family = tree[id];
    if (!scope.HasParentOf(family)) continue;
    const std::optional<PersonId> parent =
        family.parents[scope.Has(family.parents[kFather]) ? kFather : kMother];
    FindUncited(tree, *family.record, scope.GenerationOf(parent), findings);
  }
}

void CheckGaps(const View& view, const Scope& scope, Findings& findings) {
  const Genealogy& tree = view.genealogy();
  for (const PersonId person : tree.people().ids()) {
    if (!scope.Has(person) || tree[person].stub) continue;
    const Gaps gaps = GapsOf(tree, person, view.living().MayBeAlive(person));
    if (gaps.none()) continue;
    const int first_gap = std::countr_zero(gaps.to_ulong());
    findings.push_back({Finding::Kind::kGap,
                        scope.GenerationOf(person) * kGapCount + first_gap,
                        {tree[person].record},
                        [&tree, person, gaps](const Phrases& phrases) {
                          return ExplainGaps(tree, person, gaps, phrases);
                        },
                        "gaps",
                        static_cast<uint32_t>(gaps.to_ulong())});
  }
}

}  // namespace gramps_mcp::tree_service::research
