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

template <typename Key>
void ReportLoops(const Genealogy& tree, const Subgraph<Key>& graph,
                 absl::FunctionRef<bool(Key)> in_scope, Findings& findings) {
  for (const std::vector<Key>& loop : graph.Loops()) {
    const auto members = loop | std::views::transform([&](Key id) { return tree[id].record; });
    if (absl::c_any_of(loop, in_scope)) ReportLoop({members.begin(), members.end()}, findings);
  }
}

void FindLoopsIn(const Genealogy& tree, const Scope& scope, Findings& findings) {
  const auto parents = [&](PersonId person, const auto& reach) {
    auto links = tree[person].parent_families;
    std::ranges::sort(links, {},
                      [&](const ChildLink& link) { return tree[link.family].record->IdRank(); });
    for (const ChildLink& link : links) {
      for (const std::optional<PersonId> parent : tree[link.family].parents) {
        if (parent) reach(*parent);
      }
    }
  };
  if (std::ranges::any_of(tree.people().ids(),
                          [&](PersonId id) { return tree[id].loop.has_value(); })) {
    ReportLoops<PersonId>(
        tree, Reachable<PersonId>(tree.people().ids(), parents),
        [&](PersonId person) { return scope.Has(person); }, findings);
  }
  const auto enclosing = [&](PlaceId place, const auto& reach) {
    for (const Place::Enclosure& link : tree[place].enclosing) reach(link.place);
  };
  if (scope.is_whole()) {
    ReportLoops<PlaceId>(
        tree, Reachable<PlaceId>(tree.places().ids(), enclosing),
        [](PlaceId /*place*/) { return true; }, findings);
  }
}

class DanglingLinks {
 public:
  DanglingLinks(const Genealogy& tree, Findings& findings) : tree_(tree), findings_(findings) {
    for (const model::RecordTypeNames& names : model::kRecordTypes) {
      if (names.type <= model::RecordType::kPlace) continue;  // The graph finds those.
      for (const SharedRecord& record : tree.records().All(names.type).items())
        others_.emplace(names.type, record->handle());
    }
  }

  void In(const Record& record) {
    record.ForEachReference([&](model::RecordType type, std::string_view handle) {
      if (Exists(type, handle)) return;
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
                           },
                           handle});
    });
  }

 private:
  bool Exists(model::RecordType type, std::string_view handle) const {
    using enum model::RecordType;
    if (type == kPerson) return tree_.people().Find(handle).has_value();
    if (type == kFamily) return tree_.families().Find(handle).has_value();
    if (type == kEvent) return tree_.events().Find(handle).has_value();
    if (type == kPlace) return tree_.places().Find(handle).has_value();
    return others_.contains(std::pair(type, handle));
  }

  const Genealogy& tree_;
  Findings& findings_;
  absl::flat_hash_set<std::pair<model::RecordType, std::string_view>> others_;
};

// Compares the families in a `list` of the person with those that have `named` the person.
void FindOneSided(const Genealogy& tree, const Record& person, const char* list,
                  absl::InlinedVector<FamilyId, 2> named, Findings& findings) {
  const auto report = [&](FamilyId id, bool by_person) {
    const Record* family = tree[id].record;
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
         },
         list});
  };
  for (const model::Packed handle : person[list]) {
    const std::optional<FamilyId> family = tree.families().Find(handle.text());
    if (auto* const twin = absl::c_find(named, family); twin != named.end()) {
      named.erase(twin);
    } else if (family) {
      report(*family, /*by_person=*/true);
    }
  }
  for (const FamilyId family : named) report(family, /*by_person=*/false);
}

}  // namespace

void CheckLinks(const View& view, const Scope& scope, Findings& findings) {
  const Genealogy& tree = view.genealogy();
  FindLoopsIn(tree, scope, findings);
  DanglingLinks dangling(tree, findings);
  for (const PersonId id : tree.people().ids()) {
    if (!scope.Has(id)) continue;
    const Person& person = tree[id];
    absl::InlinedVector<FamilyId, 2> parent_families;
    for (const ChildLink& own : person.parent_families) parent_families.push_back(own.family);
    FindOneSided(tree, *person.record, field::kParentFamilyList, std::move(parent_families),
                 findings);
    FindOneSided(tree, *person.record, field::kFamilyList, person.families, findings);
    dangling.In(*person.record);
    if (scope.is_whole()) continue;
    for (const EventId event : person.events) dangling.In(*tree[event].record);
  }
  for (const FamilyId id : tree.families().ids()) {
    const Family& family = tree[id];
    if (scope.HasParentOf(family)) dangling.In(*family.record);
  }
  for (const model::RecordTypeNames& names : model::kRecordTypes) {
    if (!scope.is_whole() || names.type <= model::RecordType::kFamily) continue;
    for (const Record* record : tree.records().ById(names.type).items()) dangling.In(*record);
  }
}

}  // namespace gramps_mcp::tree_service::research
