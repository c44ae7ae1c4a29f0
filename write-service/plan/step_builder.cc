#include "write-service/plan/step_builder.h"

#include "absl/algorithm/container.h"
#include "common/base/text.h"
#include "common/model/references.h"
#include "write-service/plan/wording.h"

namespace gramps_mcp::write_service {
namespace {

// More side effects than this could not be reviewed, nor reversed in one request.
constexpr size_t kMaxRecordsOfOperation = 500;

// Whether Gramps leaves `referrer`'s reference in place when it deletes `target`.
bool GrampsLeavesDangling(model::RecordType type, const Json& referrer,
                          const model::RecordKey& target) {
  if (type == model::RecordType::kNote) {
    return target.type != model::RecordType::kPerson && target.type != model::RecordType::kFamily &&
           model::TextLinksOf(referrer).contains(target);
  }
  return type == target.type &&
         (type == model::RecordType::kPlace || type == model::RecordType::kCitation ||
          type == model::RecordType::kFamily);
}

// Whether Gramps deletes `referrer` too. It deletes a source's citations, and each family whose
// last member a person is.
bool DeleteCascades(const model::RecordKey& deleted, model::RecordType type, const Json& referrer) {
  if (deleted.type == model::RecordType::kSource) return type == model::RecordType::kCitation;
  return deleted.type == model::RecordType::kPerson && type == model::RecordType::kFamily &&
         std::ranges::all_of(kRoles, [&](Role role) {
           const std::vector<std::string> members = MembersOf(referrer, role);
           return absl::c_count(members, deleted.handle) == std::ssize(members);
         });
}

Json Without(model::RecordType type, Json record, const model::RecordKey& target) {
  const Json events = json::At(record, field::kEventRefList);
  model::Repoint(type, record, target, "");
  if (type != model::RecordType::kPerson || target.type != model::RecordType::kEvent) return record;
  for (const Vital& vital : kVitals) {  // Each index follows its event to its new position.
    const char* field = vital.index_field;
    const int64_t index = json::Integer(record[field], -1);
    if (index < 0 || index >= std::ssize(events)) continue;
    const Json::array_t& left = json::Items(record[field::kEventRefList]);
    const auto found = std::ranges::find(left, events[index]);
    record[field] = found == left.end() ? -1 : found - left.begin();
  }
  return record;
}

}  // namespace

// Records a request, with the changes made to the draft since the previous one.
absl::Status StepBuilder::Emit(v1::Step::Kind kind, std::string path, Json body) {
  const Changes changes = draft_.TakeChanges();
  Append(effects_[operation_], changes);
  if (kind != v1::Step::KIND_CREATE) {
    requests_.push_back({kind, std::move(path), std::move(body)});
  } else if (!requests_.empty() && requests_.back().kind == kind &&
             requests_.back().body.size() < kRecordsPerRequest) {
    requests_.back().body.push_back(std::move(body));
  } else {
    requests_.push_back({kind, std::move(path), Json::array({std::move(body)})});
  }
  Append(requests_.back().changes, changes);
  requests_.back().operations.insert(operation_);
  if (const size_t records = effects_[operation_].size(); records > kMaxRecordsOfOperation) {
    return Invalid(records, " records would be affected, and one operation may change at most ",
                   kMaxRecordsOfOperation, ". Make this change in Gramps Web.");
  }
  return absl::OkStatus();
}

std::vector<v1::Step> StepBuilder::Finish() {
  std::vector<v1::Step> steps;
  for (const Request& request : requests_) {
    v1::Step& step = steps.emplace_back();
    step.set_kind(request.kind);
    step.set_path(request.path);
    if (!request.body.is_null()) step.set_body(Dump(request.body));
    if (request.file) *step.mutable_file() = *request.file;
    *step.mutable_changes() = ToStored(request.changes);
    step.mutable_operations()->Assign(request.operations.begin(), request.operations.end());
  }
  return steps;
}

// Gramps stores a second record with a taken id on PUT, and a second tag of a name at any time.
absl::Status StepBuilder::CheckIdIsFree(const model::RecordKey& key, const Json& record) {
  const Json& id = json::At(record, model::IdField(key.type));
  if (json::Text(id).empty() || id == json::At(draft_.Current(key), model::IdField(key.type)))
    return absl::OkStatus();
  const std::vector<model::RecordKey> holders = draft_.WithId(key.type, json::Text(id));
  if (holders.empty()) return absl::OkStatus();
  return Invalid(model::IdField(key.type), ": ", Quote(json::Text(id)), " already belongs to ",
                 Wording(draft_).TypedLabel(holders.front()), ".");
}

void StepBuilder::SetFamilyListed(const std::string& person, const std::string& family, Role role,
                                  bool listed) {
  const model::RecordKey key{model::RecordType::kPerson, person};
  Json record = draft_.Current(key);
  if (record.is_null()) return;
  auto& families = record[FamiliesField(role)].get_ref<Json::array_t&>();
  const auto found = std::ranges::find(families, Json(family));
  if (listed && found == families.end()) families.emplace_back(family);
  if (!listed && found != families.end()) families.erase(found);
  draft_.Set(key, std::move(record));
}

absl::Status StepBuilder::Create(const model::RecordKey& key, Json record) {
  RETURN_IF_ERROR(CheckIdIsFree(key, record));
  if (key.type == model::RecordType::kPerson) RETURN_IF_ERROR(SetVitalIndexes(draft_, record));
  draft_.Set(key, record, /*requested=*/true);
  for (const Role role :
       key.type == model::RecordType::kFamily ? std::span(kRoles) : std::span<const Role>()) {
    for (const std::string& member : MembersOf(record, role))
      SetFamilyListed(member, key.handle, role, true);
  }
  return Emit(v1::Step::KIND_CREATE, "/objects/", std::move(record));
}

absl::Status StepBuilder::SendFile(const model::RecordKey& key, const v1::Upload& file) {
  Json record = draft_.Current(key);
  record.update({{field::kChecksum, file.checksum()}, {field::kMime, file.type()}});
  draft_.Set(key, std::move(record), /*requested=*/true);
  RETURN_IF_ERROR(Emit(v1::Step::KIND_FILE, model::RecordPath(key) + "/file", nullptr));
  requests_.back().file = file;
  return absl::OkStatus();
}

// Makes the person's side of a link agree with the family's.
absl::Status StepBuilder::RepairLink(const std::string& person, const std::string& family,
                                     Role role) {
  const model::RecordKey key{model::RecordType::kPerson, person};
  Json record = draft_.Current(key);
  if (record.is_null()) return absl::OkStatus();
  auto& families = record[FamiliesField(role)].get_ref<Json::array_t&>();
  const bool named = FamilyHasMember(draft_, family, person, role);
  if (absl::c_count(families, Json(family)) == (named ? 1 : 0)) return absl::OkStatus();
  std::erase(families, Json(family));
  if (named) families.emplace_back(family);
  return Update(key, std::move(record));
}

absl::Status StepBuilder::RepairLinksOf(const model::RecordKey& key) {
  if (key.type != model::RecordType::kPerson && key.type != model::RecordType::kFamily)
    return absl::OkStatus();
  const bool person = key.type == model::RecordType::kPerson;
  std::set<model::RecordKey> others = draft_.Referrers({key});
  others.merge(model::ReferencesOf(key.type, draft_.Current(key)));
  std::erase_if(others, [&](const model::RecordKey& other) {
    return other.type != (person ? model::RecordType::kFamily : model::RecordType::kPerson);
  });
  draft_.Prefetch(others);
  for (const model::RecordKey& other : others) {
    for (const Role role : kRoles) {
      RETURN_IF_ERROR(
          RepairLink((person ? key : other).handle, (person ? other : key).handle, role));
    }
  }
  return absl::OkStatus();
}

void StepBuilder::RelinkMembers(const std::string& handle, const Json& before, const Json& after) {
  for (const char* field : kParentFields) {
    const std::string& leaving = json::Text(json::At(before, field));
    const std::string& joining = json::Text(json::At(after, field));
    if (leaving == joining) continue;
    if (!leaving.empty()) SetFamilyListed(leaving, handle, Role::kParent, false);
    if (joining.empty()) continue;
    // Gramps appends without checking for a duplicate, so while parents swap places one lists the
    // family twice.
    Json person = draft_.Current({model::RecordType::kPerson, joining});
    person[FamiliesField(Role::kParent)].push_back(handle);
    draft_.Set({model::RecordType::kPerson, joining}, std::move(person));
  }
  const std::vector<std::string> old_children = MembersOf(before, Role::kChild);
  const std::vector<std::string> new_children = MembersOf(after, Role::kChild);
  for (const std::string& child : old_children) {
    if (!absl::c_contains(new_children, child)) SetFamilyListed(child, handle, Role::kChild, false);
  }
  for (const std::string& child : new_children) {
    if (!absl::c_contains(old_children, child)) SetFamilyListed(child, handle, Role::kChild, true);
  }
}

absl::Status StepBuilder::ReindexParticipants(const model::RecordKey& event) {
  for (const model::RecordKey& key : draft_.Referrers({event})) {
    if (key.type != model::RecordType::kPerson) continue;
    Json person = draft_.Current(key);
    RETURN_IF_ERROR(SetVitalIndexes(draft_, person));
    if (person != draft_.Current(key)) draft_.Set(key, std::move(person));
  }
  return absl::OkStatus();
}

absl::Status StepBuilder::Update(const model::RecordKey& key, Json record, bool even_if_same) {
  const Json before = draft_.Current(key);
  if (key.type != model::RecordType::kTag &&
      model::As<model::AnyRecord>(record).gramps_id().empty()) {
    record[field::kGrampsId] = json::At(before, field::kGrampsId);
  }
  if (key.type == model::RecordType::kPerson) RETURN_IF_ERROR(SetVitalIndexes(draft_, record));
  if (!even_if_same && Effective({{key, {before, record}}}).empty()) return absl::OkStatus();
  if (!model::FitsInPath(key.handle))
    return Invalid("Gramps cannot address the handle ", Quote(key.handle), ".");
  RETURN_IF_ERROR(CheckIdIsFree(key, record));

  if (key.type == model::RecordType::kFamily) {
    for (const char* field : kParentFields) {
      if (json::Text(json::At(before, field)) == json::Text(json::At(record, field))) continue;
      for (const Json* side : {&before, &std::as_const(record)}) {
        const std::string& parent = json::Text(json::At(*side, field));
        if (!parent.empty()) RETURN_IF_ERROR(RepairLink(parent, key.handle, Role::kParent));
      }
    }
    RelinkMembers(key.handle, before, record);
  }
  draft_.Set(key, record, /*requested=*/true);
  if (key.type == model::RecordType::kEvent && ChangesVitalType({before, record})) {
    RETURN_IF_ERROR(ReindexParticipants(key));
  }
  record[field::kChange] = 0;  // Gramps sets it, and it must not make two plans differ.
  return Emit(v1::Step::KIND_UPDATE, model::RecordPath(key), std::move(record));
}

void StepBuilder::Remove(const model::RecordKey& key, const std::set<model::RecordKey>& referrers,
                         bool requested) {
  for (const model::RecordKey& referrer : referrers) {
    const Json& record = draft_.Current(referrer);
    if (model::ReferencesOf(referrer.type, record).contains(key) ||
        model::TextLinksOf(record).contains(key)) {
      draft_.Set(referrer, Without(referrer.type, record, key));
    }
  }
  draft_.Set(key, nullptr, requested);
}

absl::Status StepBuilder::Delete(const model::RecordKey& key) {
  if (!model::FitsInPath(key.handle))
    return Invalid("Gramps cannot address the handle ", Quote(key.handle), ".");
  if (key.type == model::RecordType::kPerson) RETURN_IF_ERROR(RepairLinksOf(key));
  std::set<model::RecordKey> deleted = {key};
  for (const model::RecordKey& referrer : draft_.Referrers({key})) {
    if (DeleteCascades(key, referrer.type, draft_.Current(referrer))) deleted.insert(referrer);
  }
  const std::set<model::RecordKey> referrers = draft_.Referrers(deleted);
  for (const model::RecordKey& referrer : referrers) {
    if (deleted.contains(referrer)) continue;
    Json record = draft_.Current(referrer);
    for (const model::RecordKey& target : deleted) {
      if (GrampsLeavesDangling(referrer.type, record, target))
        record = Without(referrer.type, record, target);
    }
    if (record != draft_.Current(referrer)) RETURN_IF_ERROR(Update(referrer, std::move(record)));
  }
  for (const model::RecordKey& target : deleted) Remove(target, referrers, target == key);
  return Emit(v1::Step::KIND_DELETE, model::RecordPath(key), nullptr);
}

}  // namespace gramps_mcp::write_service
