#include "write-service/plan/previews.h"

#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "common/base/text.h"
#include "common/model/references.h"
#include "common/uploads/uploads.h"
#include "write-service/plan/links.h"
#include "write-service/plan/read_ahead.h"
#include "write-service/plan/wording.h"

namespace gramps_mcp::write_service {
namespace {

using Lines = std::vector<std::string>;

// A line for each thing that happens to a record: "edit person X (I1): sex: male → female".
Lines ChangeLines(Wording& wording, const model::RecordKey& key, const Change& change,
                  std::string_view creation) {
  const std::string what = wording.TypedLabel(key);
  if (change.after.is_null()) return {absl::StrCat("delete ", what)};
  Lines lines = change.before.is_null()
                    ? wording.Contents(key.type, change.after)
                    : wording.Differences(key.type, change.before, change.after);
  if (change.before.is_null()) {
    return {absl::StrCat(creation, " ", what, lines.empty() ? "" : " with ",
                         absl::StrJoin(lines, "; "))};
  }
  for (std::string& line : lines) line = absl::StrCat("edit ", what, ": ", line);
  return lines;
}

v1::Preview NewPreview(v1::OperationKind kind) {
  v1::Preview preview;
  preview.set_kind(kind);
  preview.set_op(KindName(kind));  // For earlier versions that share the Store.
  return preview;
}

class Previewer {
 public:
  Previewer(Draft& draft, const ChangeSet& set, const std::vector<PlannedOperation>& planned)
      : draft_(draft), wording_(draft), set_(set), planned_(planned) {}

  std::vector<v1::Preview> MakeAll() {
    std::vector<v1::Preview> previews;
    previews.reserve(planned_.size());
    for (size_t i = 0; i < planned_.size(); ++i)
      previews.push_back(Describe(set_.operations[i], planned_[i]));
    for (size_t i = 0; i < planned_.size(); ++i)
      AddSideEffects(set_.operations[i], planned_[i], previews[i]);
    return previews;
  }

 private:
  v1::Preview Describe(const Operation& operation, const PlannedOperation& planned) {
    const model::RecordKey& key = planned.target;
    const auto title = [&](std::string_view verb, const Json& record) {
      return absl::StrCat(verb, " ", model::NamesOf(key.type).noun, ": ",
                          wording_.TitleWithId(key.type, record));
    };
    v1::Preview preview = NewPreview(operation.kind);
    preview.set_type(model::NamesOf(key.type).plural);
    preview.set_handle(key.handle);
    if (operation.rule) {
      preview.mutable_rule()->set_kind(operation.rule->given.kind());
      preview.mutable_rule()->set_title(operation.rule->title);
      preview.mutable_rule()->set_type(operation.rule->given.type());
    }
    Lines details;
    Lines warnings = planned.warnings;
    if (operation.kind == v1::OPERATION_KIND_CREATE) {
      preview.set_title(absl::StrCat("Add ", model::NamesOf(key.type).noun, ": ",
                                     wording_.Title(key.type, planned.own.after)));
      details = wording_.Contents(key.type, planned.own.after);
      if (const std::optional<v1::Upload>& file = planned.file) {
        details.push_back(absl::StrCat("file: ", file->name(), " (", file->type(), ", ",
                                       uploads::SizeInWords(file->size()), ")"));
        preview.add_side_effects("leave the file in Gramps' media folder, even if this is undone");
      }
      created_.insert(key);
    } else if (operation.kind == v1::OPERATION_KIND_UPDATE) {
      preview.set_title(title("Edit", draft_.Original(key)));
      details = wording_.Differences(key.type, planned.own.before, planned.own.after);
      for (const std::string& name : planned.dropped_strays)
        details.push_back("remove the stray field " + name);
      for (const std::string& line : details)
        stated_.insert(absl::StrCat("edit ", wording_.TypedLabel(key), ": ", line));
      if (details.empty()) details.emplace_back(kNoChange);
    } else if (operation.kind == v1::OPERATION_KIND_DELETE) {
      preview.set_title(title("Delete", draft_.Original(key)));
      details = VitalEventLines(key);
      stated_.insert(absl::StrCat("delete ", wording_.TypedLabel(key)));
    } else {
      preview.set_title(absl::StrCat(title("Merge", draft_.Original(planned.duplicate)), " into ",
                                     wording_.TitleWithId(key.type, draft_.Original(key))));
      details =
          planned.effects.empty() ? Lines{std::string(kNoChange)} : MergeDetails(planned, warnings);
    }
    preview.mutable_details()->Assign(details.begin(), details.end());
    preview.mutable_warnings()->Assign(warnings.begin(), warnings.end());
    return preview;
  }

  // What tells a person from their namesakes.
  Lines VitalEventLines(const model::RecordKey& key) {
    Lines lines;
    const Json person = draft_.Redacted(key.type, draft_.Original(key));
    for (const Vital& vital : kVitals) {
      if (const std::string event = VitalEvent(person, vital); !event.empty())
        lines.push_back(
            absl::StrCat(vital.noun, ": ", wording_.Label({model::RecordType::kEvent, event})));
    }
    return lines;
  }

  Lines MergeDetails(const PlannedOperation& planned, Lines& warnings) {
    const model::RecordKey& key = planned.target;
    const Change& kept = planned.effects.at(key);
    Lines details = wording_.Differences(key.type, kept.before, kept.after);
    for (std::string& line : ChangeLines(wording_, key, kept, "")) stated_.insert(std::move(line));
    for (const auto& [duplicate, survivor] : planned.merges) {
      const std::string label = wording_.Label(duplicate);
      const std::string& kept_handle = survivor.handle;
      if (duplicate != planned.duplicate) {
        details.push_back(absl::StrCat("also merge ", wording_.TypedLabel(duplicate), " into ",
                                       wording_.Label(survivor)));
      }
      stated_.insert(absl::StrCat("delete ", wording_.TypedLabel(duplicate)));
      const Json lost = draft_.Redacted(duplicate.type, planned.effects.at(duplicate).before);
      const Json remaining = draft_.Redacted(survivor.type, planned.effects.at(survivor).after);
      for (const std::string& value : LostValues(duplicate.type, lost, remaining)) {
        details.push_back(absl::StrCat("lost with ", label, ": ", value));
      }
      if (std::ranges::any_of(model::As<model::Person>(remaining).associations(),
                              [&](const auto& link) { return link.ref() == kept_handle; })) {
        warnings.push_back(absl::StrCat(wording_.Label(survivor), " will be their own associate."));
      }
      if (duplicate.type == model::RecordType::kPerson)
        WarnOfTwoVitals(draft_.Redacted(survivor.type, planned.effects.at(survivor).before), lost,
                        warnings);
    }
    return details;
  }

  Lines LostValues(model::RecordType type, const Json& duplicate, const Json& remaining) {
    constexpr std::string_view kCarriedOver[] = {field::kPrimaryName, field::kGrampsId,
                                                 field::kPrivate, field::kFatherHandle,
                                                 field::kMotherHandle};
    Lines lost;
    for (const model::Field& field : model::ShapeOf(type).fields) {
      const Json& value = json::At(duplicate, field.name);
      if (field.list || field.label.empty() || absl::c_contains(kCarriedOver, field.name) ||
          (type == model::RecordType::kPlace && field.name == field::kName) ||
          SameContent(value, json::At(remaining, field.name))) {
        continue;
      }
      if (const std::string words = wording_.Value(field, value); !words.empty())
        lost.push_back(absl::StrCat(field.label, ": ", words));
    }
    // A child of both families keeps the relations that the kept family gives it.
    for (const auto child : model::As<model::Family>(duplicate).children()) {
      const bool related_otherwise = std::ranges::any_of(
          model::As<model::Family>(remaining).children(), [&](const auto& kept) {
            return kept.ref() == child.ref() &&
                   (kept.father_relation() != child.father_relation() ||
                    kept.mother_relation() != child.mother_relation());
          });
      if (!related_otherwise) continue;
      const model::Field& children = *model::ShapeOf(type).Find(field::kChildRefList);
      lost.push_back("the relations of " + wording_.Value(children, child.fields.json()));
    }
    return lost;
  }

  void WarnOfTwoVitals(const Json& kept, const Json& duplicate, Lines& warnings) {
    for (const Vital& vital : kVitals) {
      const std::string own = VitalEvent(kept, vital);
      const std::string other = VitalEvent(duplicate, vital);
      const auto remains = [&](const std::string& event) {  // The set may merge the two as well.
        return !event.empty() && !draft_.Current({model::RecordType::kEvent, event}).is_null();
      };
      if (own == other || !remains(own) || !remains(other)) continue;
      warnings.push_back(absl::StrCat("Both ", vital.noun, "s are kept, each with its citations. ",
                                      wording_.Label({model::RecordType::kEvent, own}), " leads; ",
                                      wording_.Label({model::RecordType::kEvent, other}),
                                      " follows it."));
    }
  }

  void AddSideEffects(const Operation& operation, const PlannedOperation& planned,
                      v1::Preview& preview) {
    for (const auto& [key, change] : Effective(planned.effects)) {
      // A new record's own entry, and those of its families, already say how it ends up.
      if (created_.contains(key) && operation.kind <= v1::OPERATION_KIND_UPDATE) continue;
      for (const std::string& line : ChangeLines(wording_, key, change, "add")) {
        if (!stated_.contains(line)) preview.add_side_effects(line + CitedChild(planned, key));
      }
    }
  }

  // Names the child whose link a citation from `cite` is for, if it is for one.
  std::string CitedChild(const PlannedOperation& planned, const model::RecordKey& key) {
    if (key.type != model::RecordType::kCitation) return "";
    for (const auto child : model::As<model::Family>(planned.own.after).children()) {
      if (!json::Holds(child.fields[field::kCitationList].json(), key.handle)) continue;
      return ", for the link to " +
             wording_.Label({model::RecordType::kPerson, std::string(child.ref())});
    }
    return "";
  }

  Draft& draft_;
  Wording wording_;
  const ChangeSet& set_;
  const std::vector<PlannedOperation>& planned_;
  std::set<model::RecordKey> created_;
  std::set<std::string>
      stated_;  // Lines that an operation states are not repeated as side effects.
};

std::string CountsOf(const Changes& changes) {
  std::map<std::string_view, int> counts;
  for (const auto& [key, change] : changes) {
    const char* otherwise = change.after.is_null() ? "deleted" : "edited";
    ++counts[change.before.is_null() ? "restored" : otherwise];
  }
  return "records: " + absl::StrJoin(counts, ", ", [](std::string* out, const auto& count) {
           absl::StrAppend(out, count.second, " ", count.first);
         });
}

// "Undo the merge of person A into B", "Undo 3 changes, the first being: Add note: Seen".
std::string UndoTitle(const v1::Journal& undone) {
  const auto& previews = undone.plan().previews();
  if (previews.empty()) return absl::StrCat("Undo change set ", undone.change_id());
  const v1::Preview& first = previews[0];
  std::string_view title = first.has_rule() ? first.rule().title() : first.title();
  if (previews.size() > 1) {
    const bool is_one_rule = first.has_rule() && previews.rbegin()->rule().title() == title;
    return absl::StrCat("Undo ", previews.size(),
                        is_one_rule ? " changes: " : " changes, the first being: ", title);
  }
  if (!absl::ConsumePrefix(&title, "Merge ")) return absl::StrCat("Undo: ", title);
  return absl::StrCat("Undo the merge of ", title.substr(title.find(": ") + 2));
}

}  // namespace

bool IsLeftAlone(const v1::Preview& preview) {
  return preview.has_rule() && absl::c_contains(preview.details(), kNoChange);
}

int CountChanges(const v1::Plan& plan) {
  return plan.previews_size() - static_cast<int>(absl::c_count_if(plan.previews(), IsLeftAlone));
}

std::vector<v1::Preview> MakePreviews(Draft& draft, const ChangeSet& set,
                                      const std::vector<PlannedOperation>& planned) {
  return Previewer(draft, set, planned).MakeAll();
}

v1::Preview MakeUndoPreview(Draft& draft, const v1::Journal& undone) {
  v1::Preview preview = NewPreview(v1::OPERATION_KIND_UNDO);
  preview.set_title(UndoTitle(undone));
  preview.set_is_long(absl::c_any_of(undone.plan().previews(), [](const v1::Preview& earlier) {
    return earlier.has_rule() || earlier.is_long();
  }));
  preview.add_details(absl::StrCat(
      "change set: ", undone.change_id(), " of ",
      absl::FormatTime("%d %B %Y, %H:%M UTC", absl::FromUnixMillis(undone.create_time_ms()),
                       absl::UTCTimeZone())));
  if (preview.is_long()) preview.add_details(CountsOf(draft.changes()));
  const auto keys = std::views::keys(draft.changes());
  ReadForTitles(draft, {keys.begin(), keys.end()});
  Wording wording(draft);
  for (const auto& [key, change] : draft.changes()) {
    for (const std::string& line : ChangeLines(wording, key, change, "restore"))
      preview.add_details(line);
    if (change.after.is_null() && !json::Text(json::At(change.before, field::kChecksum)).empty())
      preview.add_side_effects(
          absl::StrCat("leave the file of ", wording.Label(key), " in Gramps' media folder"));
  }
  return preview;
}

}  // namespace gramps_mcp::write_service
