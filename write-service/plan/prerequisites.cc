#include "write-service/plan/prerequisites.h"

#include "absl/algorithm/container.h"
#include "write-service/plan/links.h"
#include "write-service/plan/raw_references.h"
#include "write-service/plan/resolver.h"

namespace gramps_mcp::write_service {
namespace {

// A new record in one of these lists belongs to the record that lists it, and so needs that one.
constexpr std::string_view kOwningLists[] = {field::kEventRefList, field::kNoteList,
                                             field::kCitationList, field::kMediaList};

// These only record a relation, so either side can go without the other.
constexpr std::string_view kLooseLists[] = {field::kFamilyList, field::kChildRefList,
                                            field::kTagList};

using Needs = std::vector<std::set<int>>;

void AddNeedsOfReferences(const ChangeSet& set, const CreateIndex& creates, Needs& needs) {
  std::map<int, std::set<int>> users_of_place;
  for (int index = 0; index < std::ssize(needs); ++index) {
    for (const RawReference& reference : RawReferencesIn(set.operations[index])) {
      const std::optional<int> creator = creates.Find(reference.target, reference.text);
      if (!creator || absl::c_contains(kLooseLists, reference.field)) continue;
      if (reference.field == field::kPlace) {
        users_of_place[*creator].insert(index);
      } else if (absl::c_contains(kOwningLists, reference.field)) {
        needs[*creator].insert(index);
      } else {
        needs[index].insert(*creator);
      }
    }
  }
  // A place that only one change uses was made for it.
  for (auto& [place, users] : users_of_place) {
    if (users.size() == 1) needs[place].merge(users);
  }
}

// Whether one operation changes a person's list of families to match another operation's update of
// an existing family.
bool FollowsFamily(const PlannedOperation& person, const PlannedOperation& family) {
  return family.target.type == model::RecordType::kFamily && !family.own.before.is_null() &&
         std::ranges::any_of(kRoles, [&](Role role) {
           return json::Holds(json::At(person.own.before, FamiliesField(role)),
                              family.target.handle) !=
                  json::Holds(json::At(person.own.after, FamiliesField(role)),
                              family.target.handle);
         });
}

bool MakesCitations(const PlannedOperation& planned) {
  return std::ranges::any_of(planned.effects, [&](const auto& effect) {
    return effect.first.type == model::RecordType::kCitation && effect.second.before.is_null() &&
           effect.first != planned.target;
  });
}

}  // namespace

void AddPrerequisites(const ChangeSet& set, const std::vector<PlannedOperation>& planned,
                      v1::Plan& plan) {
  const CreateIndex creates(set);
  Needs needs(planned.size());
  AddNeedsOfReferences(set, creates, needs);
  const std::optional<int> cited =
      creates.Find(model::RecordType::kSource, model::As<model::Citation>(set.cite).source());
  for (int index = 0; index < std::ssize(planned); ++index) {
    if (cited && MakesCitations(planned[index])) needs[index].insert(*cited);
    for (int other = 0; other < std::ssize(planned); ++other) {
      if (FollowsFamily(planned[index], planned[other])) needs[index].insert(other);
    }
    needs[index].erase(index);
    plan.mutable_previews(index)->mutable_needs()->Assign(needs[index].begin(), needs[index].end());
  }
}

}  // namespace gramps_mcp::write_service
