#include "write-service/plan/planner.h"

#include "absl/algorithm/container.h"
#include "common/base/crypto.h"
#include "common/base/text.h"
#include "common/model/references.h"
#include "write-service/plan/editables.h"
#include "write-service/plan/integrity.h"
#include "write-service/plan/order.h"
#include "write-service/plan/premises.h"
#include "write-service/plan/prerequisites.h"
#include "write-service/plan/previews.h"
#include "write-service/plan/privacy.h"
#include "write-service/plan/raw_references.h"
#include "write-service/plan/read_ahead.h"
#include "write-service/plan/record_editor.h"
#include "write-service/plan/scans.h"
#include "write-service/plan/sketches.h"
#include "write-service/plan/step_builder.h"
#include "write-service/plan/substitutions.h"
#include "write-service/plan/wording.h"

namespace gramps_mcp::write_service {
namespace {

class Planner {
 public:
  Planner(Draft& draft, const ChangeSet& set, const PlanOptions& options)
      : draft_(draft),
        set_(set),
        options_(options),
        resolver_(draft, set, options.seed, options.places_named),
        planned_(set.operations.size()) {}

  absl::StatusOr<v1::Plan> Run() {
    RETURN_IF_ERROR(FindTargets());
    ReadAroundTargets(draft_, set_, planned_);
    for (const int index : WritingOrder(set_)) {
      if (set_.operations[index].kind == v1::OPERATION_KIND_MERGE) RETURN_IF_ERROR(SendFiles());
      steps_.StartOperation(index);
      RETURN_IF_ERROR(InOperation(index, Write(index)));
    }
    RETURN_IF_ERROR(SendFiles());
    if (draft_.changes().empty()) RETURN_IF_ERROR(first_refusal_);
    if (const size_t records = draft_.changes().size(); records > Draft::kMaxChangedRecords) {
      return Invalid("This would change ", records, " records, and one set may change at most ",
                     Draft::kMaxChangedRecords, ". Narrow it, or split it.");
    }
    for (int index = 0; index < std::ssize(planned_); ++index) {
      RETURN_IF_ERROR(InOperation(index, CheckFamiliesAgree(planned_[index])));
      planned_[index].effects = steps_.EffectsOf(index);
      planned_[index].merges = steps_.MergesOf(index);
    }
    RETURN_IF_ERROR(CheckNothingHiddenChanges(draft_, draft_.changes()));
    RETURN_IF_ERROR(CheckIntegrity(draft_));
    if (!set_.cite.is_null() && citations_ == 0) {
      planned_.front().warnings.emplace_back(
          "`cite` has no effect, since the set creates no event and no child link.");
    }
    v1::Plan plan;
    for (v1::Step& step : steps_.Finish()) *plan.add_steps() = std::move(step);
    if (options_.for_card) CheckSubstitutions(draft_, options_.whole, planned_, plan);
    for (v1::Preview& preview : MakePreviews(draft_, set_, planned_))
      *plan.add_previews() = std::move(preview);
    plan.mutable_left_alone()->Assign(set_.left_alone.begin(), set_.left_alone.end());
    if (!options_.for_card) return plan;
    AddPrerequisites(set_, planned_, plan);
    AddEditables(draft_, resolver_, set_, planned_, plan);
    if (options_.whole == nullptr) AddChoices(draft_, plan);
    AddPremises(draft_, resolver_.resolved_ids(), plan);
    SketchFamilies(draft_, planned_, plan);
    ListScans(draft_, planned_, plan);
    return plan;
  }

 private:
  absl::Status InOperation(int index, const absl::Status& status) const {
    return Prefixed(status, "operations[", set_.operations[index].position, "]: ");
  }

  absl::Status FindTargets() {
    std::set<model::RecordKey> created;
    for (int index = 0; index < std::ssize(planned_); ++index) {
      if (set_.operations[index].kind == v1::OPERATION_KIND_CREATE)
        created.insert(resolver_.CreatedBy(index));
    }
    draft_.Prefetch(created);
    ReadNamedRecords(draft_, set_);
    std::set<model::RecordKey> taken;
    for (int index = 0; index < std::ssize(planned_); ++index) {
      RETURN_IF_ERROR(InOperation(index, FindTarget(index, taken)));
    }
    return absl::OkStatus();
  }

  absl::Status FindTarget(int index, std::set<model::RecordKey>& taken) {
    const Operation& operation = set_.operations[index];
    PlannedOperation& planned = planned_[index];
    if (operation.kind == v1::OPERATION_KIND_CREATE) {
      planned.target = resolver_.CreatedBy(index);
      if (draft_.Original(planned.target).is_null()) return absl::OkStatus();
      return Invalid("the handle ", Quote(planned.target.handle), " already belongs to ",
                     Wording(draft_).TypedLabel(planned.target),
                     ". Name the new record with `as` instead.");
    }
    ASSIGN_OR_RETURN(planned.target, resolver_.ResolveExisting(operation.type, operation.handle));
    RETURN_IF_ERROR(CheckOperationIsVisible(draft_, resolver_, operation, planned.target));
    if (operation.kind == v1::OPERATION_KIND_MERGE) {
      ASSIGN_OR_RETURN(planned.duplicate,
                       resolver_.ResolveExisting(operation.type, operation.duplicate));
      RETURN_IF_ERROR(CheckOperationIsVisible(draft_, resolver_, operation, planned.duplicate));
    } else if (!operation.rule && !taken.insert(planned.target).second) {
      return Invalid("another operation is about ", Wording(draft_).TypedLabel(planned.target),
                     " too. Join the two.");
    }
    return absl::OkStatus();
  }

  absl::Status Write(int index) {
    const Operation& operation = set_.operations[index];
    PlannedOperation& planned = planned_[index];
    switch (operation.kind) {
      case v1::OPERATION_KIND_CREATE:
        return Create(operation, planned);
      case v1::OPERATION_KIND_UPDATE:
        return operation.rule ? UpdateOrLeaveAlone(operation, planned)
                              : Update(WithoutDoneRemovals(operation), planned);
      case v1::OPERATION_KIND_DELETE:  // An earlier delete may have cascaded to it.
        return draft_.Current(planned.target).is_null() ? absl::OkStatus()
                                                        : steps_.Delete(planned.target);
      default:
        // A rule's update gives the kept record what the merge would lose.
        if (operation.rule && left_alone_.contains(planned.target)) return absl::OkStatus();
        return steps_.Merge(planned.target, planned.duplicate);
    }
  }

  absl::StatusOr<Json> Edit(const model::RecordKey& key, Json record, const Operation& operation,
                            std::vector<std::string>& warnings) {
    RecordEditor editor(draft_, resolver_, key.type, draft_.Original(key), warnings);
    if (operation.rule && operation.rule->replacement) {
      ASSIGN_OR_RETURN(record, editor.Replace(std::move(record), *operation.rule->replacement));
    } else {
      ASSIGN_OR_RETURN(Json edited, editor.Edit(draft_.Redacted(key.type, record), operation));
      record = WithHiddenParts(draft_, key.type, record, std::move(edited));
    }
    record[field::kHandle] = key.handle;
    // A list in the operation may still name a record that an earlier operation has deleted.
    for (const model::RecordKey& target : model::ReferencesOf(key.type, record)) {
      const auto change = draft_.changes().find(target);
      if (change != draft_.changes().end() && change->second.after.is_null())
        model::Repoint(key.type, record, target, "");
    }
    if (key.type == model::RecordType::kCitation &&
        model::As<model::Citation>(record).source().empty()) {
      return Invalid("a citation needs a `source_handle`: Gramps cannot edit one without.");
    }
    if (key.type == model::RecordType::kTag && model::As<model::Tag>(record).name().empty())
      return Invalid("a tag needs a `name`.");
    return record;
  }

  absl::Status Create(const Operation& operation, PlannedOperation& planned) {
    const model::RecordKey& key = planned.target;
    ASSIGN_OR_RETURN(Json record,
                     Edit(key, model::ShapeOf(key.type).Blank(), operation, planned.warnings));
    if (key.type == model::RecordType::kEvent) {
      if (model::As<model::Event>(operation.fields).type().is_null()) {
        planned.warnings.emplace_back("No type is given, so Gramps makes this event a Birth.");
      }
      RETURN_IF_ERROR(Cite(record));
    }
    RETURN_IF_ERROR(CiteNewChildren(nullptr, record));
    if (!operation.upload.empty()) RETURN_IF_ERROR(TakeUpload(operation.upload, record, planned));
    planned.own.after = record;
    if (key.type == model::RecordType::kPerson) LeaveFamiliesToGramps(key, record);
    return steps_.Create(key, std::move(record));
  }

  absl::Status TakeUpload(const std::string& id, Json& media, PlannedOperation& planned) {
    if (!options_.find_upload) return Invalid("uploads are turned off on this server.");
    const absl::StatusOr<v1::Upload> upload = options_.find_upload(id);
    if (absl::IsNotFound(upload.status())) return Invalid(upload.status().message());
    ASSIGN_OR_RETURN(planned.file, upload);
    if (model::As<model::Media>(media).description().empty())
      media[field::kDesc] = upload->name().substr(0, upload->name().rfind('.'));
    for (const model::RecordKey& same : draft_.MediaWithChecksum(upload->checksum())) {
      planned.warnings.push_back(
          absl::StrCat("The tree already has this file, as ", Wording(draft_).Label(same), "."));
    }
    unsent_files_.push_back(static_cast<int>(&planned - planned_.data()));
    return absl::OkStatus();
  }

  // They go as late as they can, since Gramps keeps a file even if its record is rolled back.
  absl::Status SendFiles() {
    for (const int index : std::exchange(unsent_files_, {})) {
      steps_.StartOperation(index);
      RETURN_IF_ERROR(steps_.SendFile(planned_[index].target, *planned_[index].file));
    }
    return absl::OkStatus();
  }

  // Drops from `remove` the records that the set has deleted, since their links are already gone.
  Operation WithoutDoneRemovals(Operation operation) {
    Operation removals{.type = operation.type, .remove = std::move(operation.remove)};
    RewriteRawReferences(removals, [&](const RawReference& reference) {
      return resolver_.IsDeleted(reference.target, reference.text) ? "" : reference.text;
    });
    operation.remove = std::move(removals.remove);
    return operation;
  }

  // One damaged record among thousands must not stop a rule.
  absl::Status UpdateOrLeaveAlone(const Operation& operation, PlannedOperation& planned) {
    absl::Status status = Update(operation, planned);
    if (!absl::IsInvalidArgument(status)) return status;
    const std::string label = Wording(draft_).TypedLabel(planned.target);
    planned = {.target = planned.target,
               .warnings = {absl::StrCat("The rule leaves ", label, " alone: ", status.message())}};
    left_alone_.insert(planned.target);
    first_refusal_.Update(Prefixed(status, "operations[", operation.position, "]: ", label, ": "));
    return absl::OkStatus();
  }

  absl::Status Update(const Operation& operation, PlannedOperation& planned) {
    const model::RecordKey& key = planned.target;
    Json before = draft_.Current(key);
    if (before.is_null())
      return Invalid(Wording(draft_).TypedLabel(key), " is deleted earlier in this set.");
    planned.dropped_strays = draft_.StrayFields(key);
    for (const std::string& name : planned.dropped_strays) {
      if (operation.fields.contains(name) && operation.fields[name].is_null()) continue;
      return Invalid("the record holds the stray field ", Quote(name),
                     ", with which Gramps will not store it. Set it to null in `changes`.");
    }
    // The operation's lists of families are relative to the person as they were before the set.
    for (const Role role :
         key.type == model::RecordType::kPerson ? std::span(kRoles) : std::span<const Role>()) {
      before[FamiliesField(role)] = draft_.Original(key)[FamiliesField(role)];
    }
    ASSIGN_OR_RETURN(Json record, Edit(key, before, operation, planned.warnings));
    RETURN_IF_ERROR(CiteNewChildren(before, record));
    if (key.type != model::RecordType::kTag &&
        model::As<model::AnyRecord>(record).gramps_id().empty())
      record[field::kGrampsId] = before[field::kGrampsId];
    if (key.type == model::RecordType::kPerson) RETURN_IF_ERROR(SetVitalIndexes(draft_, record));
    planned.own = {std::move(before), record};
    if (key.type == model::RecordType::kPerson) LeaveFamiliesToGramps(key, record);
    return steps_.Update(key, std::move(record), !planned.dropped_strays.empty());
  }

  // A person's lists may be reordered and mended, but only a family's own write makes or breaks a
  // link: done on both sides, it would be listed twice.
  void LeaveFamiliesToGramps(const model::RecordKey& key, Json& person) {
    for (const Role role : kRoles) {
      const Json& current = json::At(draft_.Current(key), FamiliesField(role));
      Json& wanted = person[FamiliesField(role)];
      if (wanted == json::At(draft_.Original(key), FamiliesField(role))) {
        wanted = current;
        continue;
      }
      Json families = Json::array();
      for (const Json* list : {&std::as_const(wanted), &current}) {
        for (const Json& family : json::Items(*list)) {
          const bool untouched = json::Holds(wanted, family) && json::Holds(current, family);
          if (!json::Holds(families, family) &&
              (untouched || FamilyHasMember(draft_, json::Text(family), key.handle, role))) {
            families.push_back(family);
          }
        }
      }
      wanted = std::move(families);
    }
  }

  // Refuses a change to a person's list of families that no change to the family matches.
  absl::Status CheckFamiliesAgree(const PlannedOperation& planned) {
    const model::RecordKey& person = planned.target;
    if (person.type != model::RecordType::kPerson || draft_.Current(person).is_null())
      return absl::OkStatus();
    for (const Role role : kRoles) {
      const Json& before = json::At(planned.own.before, FamiliesField(role));
      const Json& wanted = json::At(planned.own.after, FamiliesField(role));
      for (const Json* list : {&before, &wanted}) {
        for (const Json& handle : json::Items(*list)) {
          const model::RecordKey family{model::RecordType::kFamily, json::Text(handle)};
          const bool joins = json::Holds(wanted, handle);
          if (joins == json::Holds(before, handle) || draft_.Current(family).is_null() ||
              joins == FamilyHasMember(draft_, family.handle, person.handle, role)) {
            continue;
          }
          return Invalid(FamiliesField(role), " alone cannot ",
                         joins ? "put a person into " : "take a person out of ",
                         Wording(draft_).Label(family), ". Change that family's ",
                         MembersFieldInWords(role), "; the person's list then follows.");
        }
      }
    }
    return absl::OkStatus();
  }

  // Attaches a new copy of the set's `cite` to an event or a child link.
  absl::Status Cite(Json& fact) {
    if (set_.cite.is_null()) return absl::OkStatus();
    const model::RecordKey key{model::RecordType::kCitation,
                               resolver_.NewHandle(absl::StrCat("citation ", citations_++))};
    std::vector<std::string> no_warnings;
    absl::StatusOr<Json> citation =
        Edit(key, model::ShapeOf(key.type).Blank(), {.fields = set_.cite}, no_warnings);
    RETURN_IF_ERROR(Prefixed(citation.status(), "cite: "));
    fact[field::kCitationList].push_back(key.handle);
    return steps_.Create(key, *std::move(citation));
  }

  absl::Status CiteNewChildren(const Json& before, Json& family) {
    if (!family.contains(field::kChildRefList)) return absl::OkStatus();
    const std::vector<std::string> old_children = MembersOf(before, Role::kChild);
    for (Json& child : family[field::kChildRefList]) {
      if (!absl::c_contains(old_children, model::As<model::ChildRef>(child).ref()))
        RETURN_IF_ERROR(Cite(child));
    }
    return absl::OkStatus();
  }

  Draft& draft_;
  const ChangeSet& set_;
  const PlanOptions& options_;
  Resolver resolver_;
  StepBuilder steps_{draft_};
  std::vector<PlannedOperation> planned_;
  std::set<model::RecordKey> left_alone_;  // By a rule, since Gramps could not store them.
  absl::Status first_refusal_;             // Of one of those.
  std::vector<int> unsent_files_;          // By operation.
  int citations_ = 0;
};

// A failed read goes before any other error, since it may have caused that error.
absl::StatusOr<v1::Plan> Finished(const Draft& draft, absl::StatusOr<v1::Plan> plan) {
  RETURN_IF_ERROR(draft.status());
  RETURN_IF_ERROR(plan.status());
  plan->set_fingerprint(draft.Fingerprint());
  plan->set_hide_living(draft.hides_living());
  return plan;
}

absl::StatusOr<v1::Plan> PlanUndo(Draft& draft, const v1::Journal& undone,
                                  const std::vector<Changes>& written, const PlanOptions& options) {
  v1::Plan plan;
  plan.set_undoes(undone.change_id());
  // Going back the way that the set came, each request leaves the tree in a state that it once had.
  const std::vector<Changes> parts = InRequests(written);
  for (const Changes& part : std::views::reverse(parts)) {
    v1::Step& step = *plan.add_steps() =
        ReversalOf(part, absl::StrCat("Undo of change set ", undone.change_id()));
    step.add_operations(0);
  }
  Changes reversal = Effective(ChangesOf(plan));
  if (reversal.empty())
    return Invalid("That set left nothing in the tree, so there is nothing to undo.");
  // What a set deleted or overwrote while the living were shown may reveal something about them.
  if (draft.hides_living() && !undone.plan().hide_living())
    return Invalid("That set was made with living people shown, and can be undone only so.");
  RETURN_IF_ERROR(CheckNothingHiddenChanges(draft, reversal));
  if (const std::optional<std::string> obstacle = ApplyOrFindObstacle(draft, reversal)) {
    return Invalid("These changes cannot be undone, because since then ", *obstacle,
                   ". Undo that later change first, or edit the records back.");
  }
  RETURN_IF_ERROR(CheckNoNewLoops(draft));
  *plan.add_previews() = MakeUndoPreview(draft, undone);
  if (!options.for_card) return plan;
  AddPremises(draft, {}, plan);
  SketchFamilies(draft, {{.effects = std::move(reversal)}}, plan);
  return plan;
}

}  // namespace

absl::StatusOr<v1::Plan> MakePlan(RecordSource& source, const ChangeSet& set,
                                  const PlanOptions& options) {
  Draft draft(source, options.visibility);
  return Finished(draft, Planner(draft, set, options).Run());
}

absl::StatusOr<v1::Plan> MakeUndoPlan(RecordSource& source, const v1::Journal& undone,
                                      const std::vector<Changes>& written,
                                      const PlanOptions& options) {
  Draft draft(source, options.visibility);
  return Finished(draft, PlanUndo(draft, undone, written, options));
}

v1::Plan WithoutCardParts(v1::Plan plan) {
  plan.clear_families();
  plan.clear_scans();
  plan.clear_premises();
  plan.clear_substitutions();
  plan.clear_choices();
  return plan;
}

std::string DigestOf(v1::Plan plan) {
  // A step's changes follow from the rest of the plan, and hold times of last change, which move
  // even when an edit changes nothing.
  for (v1::Step& step : *plan.mutable_steps()) step.clear_changes();
  for (v1::Preview& preview : *plan.mutable_previews()) {
    preview.clear_cautions();
    preview.clear_kind();  // `op` says the same, and the digests of earlier versions lack this.
  }
  plan = WithoutCardParts(std::move(plan));
  plan.clear_left_alone();
  return Sha256Hex(plan.SerializeAsString());
}

bool IsAsProposed(v1::Plan plan, const v1::Proposal& proposal) {
  *plan.mutable_previews() = proposal.previews();
  return DigestOf(std::move(plan)) == proposal.digest();
}

}  // namespace gramps_mcp::write_service
