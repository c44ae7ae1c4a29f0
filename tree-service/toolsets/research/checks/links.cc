#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_join.h"
#include "tree-service/graph/loops.h"
#include "tree-service/toolsets/research/checks/finding.h"

namespace gramps_mcp::tree_service::research {
namespace {

constexpr size_t kMaxNamedInLoop = 30;

// Loops first, since they mislead every walk.
enum BrokenRank { kLoopRank, kDanglingRank, kOneSidedRank };

void ReportLoop(const std::vector<const Record*>& members, Findings& findings) {
  const auto named = members | std::views::take(kMaxNamedInLoop);
  Finding finding{Finding::Kind::kBroken, kLoopRank, {named.begin(), named.end()}};
  finding.explain = [records = finding.records, count = members.size()](const Phrases& phrases) {
    Finding::Words words;
    for (const Record* member : records) words.evidence.push_back(phrases.Label(*member));
    const bool people = records.front()->type() == model::RecordType::kPerson;
    words.message = absl::StrCat(words.evidence.front(),
                                 people ? " is their own ancestor" : " lies within itself",
                                 ", in a loop of ", count, ".");
    words.next_step = people ? "Compare their dates, and take the wrong child out of its family."
                             : "Remove the wrong enclosing place.";
    return words;
  };
  findings.push_back(std::move(finding));
}

void FindLoopsIn(const Genealogy& tree, const Scope& scope, Findings& findings) {
  for (const std::vector<int>& loop : tree.loops()) {
    std::vector<const Record*> members;
    members.reserve(loop.size());
    for (const int person : loop) members.push_back(tree.people()[person].record);
    if (absl::c_any_of(loop, [&](int person) { return scope.Has(person); }))
      ReportLoop(members, findings);
  }
  if (!scope.is_whole()) return;
  for (const std::vector<int>& loop : FindLoops(tree.enclosing())) {
    std::vector<const Record*> members;
    members.reserve(loop.size());
    for (const int place : loop) members.push_back(tree.places()[place]);
    ReportLoop(members, findings);
  }
}

class DanglingLinks {
 public:
  DanglingLinks(const Genealogy& tree, Findings& findings) : tree_(tree), findings_(findings) {
    for (const model::RecordTypeNames& names : model::kRecordTypes) {
      if (names.type <= model::RecordType::kPlace) continue;  // Those are numbered.
      for (const SharedRecord& record : tree.records().All(names.type).items())
        unnumbered_.emplace(names.type, record->handle());
    }
  }

  void In(const Record& record) {
    record.ForEachReference([&](model::RecordType type, std::string_view handle) {
      if (type <= model::RecordType::kPlace ? tree_.NumberOf(type, handle) != kNone
                                            : unnumbered_.contains(std::pair(type, handle))) {
        return;
      }
      findings_.push_back({Finding::Kind::kBroken,
                           kDanglingRank,
                           {&record},
                           [&record, type, handle](const Phrases& phrases) {
                             return Finding::Words{
                                 absl::StrCat(phrases.Label(record), " has a dangling link to ",
                                              model::WithArticle(type),
                                              " that is not in the tree."),
                                 {absl::StrCat("The link is to the handle ", handle)},
                                 "Remove the link, or run Gramps' Check and Repair."};
                           }});
    });
  }

 private:
  const Genealogy& tree_;
  Findings& findings_;
  absl::flat_hash_set<std::pair<model::RecordType, std::string_view>> unnumbered_;
};

// `named` are the families that name the person so.
void FindOneSided(const Genealogy& tree, const Record& person, const char* list,
                  absl::InlinedVector<int, 2> named, Findings& findings) {
  const auto report = [&](int number, bool by_person) {
    const Record* family = tree.families()[number].record;
    findings.push_back(
        {Finding::Kind::kBroken,
         kOneSidedRank,
         {&person, family},
         [=, &person](const Phrases& phrases) {
           return Finding::Words{
               absl::StrCat("The link between ", phrases.Label(person), " and ",
                            phrases.Label(*family), " is one-sided."),
               {absl::StrCat("The person's ", list,
                             by_person ? " names the family, which does not name them as often"
                                       : " lacks the family, which names them")},
               "Decide whether they belong to the family, and make both sides say so."};
         }});
  };
  for (const model::Packed handle : person[list]) {
    const int family = tree.NumberOf(model::RecordType::kFamily, handle.text());
    if (auto* const twin = absl::c_find(named, family); twin != named.end()) {
      named.erase(twin);
    } else if (family != kNone) {
      report(family, /*by_person=*/true);
    }
  }
  for (const int family : named) report(family, /*by_person=*/false);
}

}  // namespace

void CheckLinks(const Genealogy& tree, const Scope& scope, Findings& findings) {
  FindLoopsIn(tree, scope, findings);
  DanglingLinks dangling(tree, findings);
  for (int number = 0; number < std::ssize(tree.people()); ++number) {
    if (!scope.Has(number)) continue;
    const Genealogy::Person& person = tree.people()[number];
    absl::InlinedVector<int, 2> parent_families;
    for (const Genealogy::ChildLink& home : person.parent_families)
      parent_families.push_back(home.family);
    FindOneSided(tree, *person.record, "parent_family_list", std::move(parent_families), findings);
    FindOneSided(tree, *person.record, "family_list", person.families, findings);
    dangling.In(*person.record);
    if (scope.is_whole()) continue;
    for (const int event : person.events) dangling.In(*tree.events()[event].record);
  }
  for (const Genealogy::Family& family : tree.families()) {
    if (scope.HasParentOf(family)) dangling.In(*family.record);
  }
  for (const model::RecordTypeNames& names : model::kRecordTypes) {
    if (!scope.is_whole() || names.type <= model::RecordType::kFamily) continue;
    for (const Record* record : tree.records().ById(names.type).items()) dangling.In(*record);
  }
}

}  // namespace gramps_mcp::tree_service::research
