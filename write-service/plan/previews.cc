#include "write-service/plan/previews.h"

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "common/model/references.h"
#include "write-service/plan/links.h"
#include "write-service/plan/wording.h"

namespace gramps_mcp::write_service {
namespace {

using Lines = std::vector<std::string>;

std::string Escaped(std::string_view text) {
  const std::string line = OneLine(text);
  std::string escaped;
  for (size_t i = 0; i < line.size(); ++i) {
    const char next = i + 1 < line.size() ? line[i + 1] : ' ';
    const bool inside_word = i > 0 && absl::ascii_isalnum(line[i - 1]) && absl::ascii_isalnum(next);
    if (absl::StrContains("\\`*[]<>~|$", line[i]) || (line[i] == '_' && !inside_word) ||
        (line[i] == '&' && next != ' ')) {
      escaped += '\\';
    }
    escaped += line[i];
  }
  return escaped;
}

// A line for each thing that happens to a record: "edit person X (I1): sex: male → female".
Lines Happenings(Wording& wording, const model::RecordKey& key, const Change& change,
                 std::string_view creation) {
  const std::string what = wording.Mention(key);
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

std::map<model::RecordKey, std::string> MentionMarks(const ChangeSet& set,
                                                     const std::vector<Planned>& planned) {
  std::map<model::RecordKey, std::string> marks;
  for (size_t i = 0; i < planned.size() && !set.mark.empty(); ++i) {
    if (set.operations[i].kind != Operation::Kind::kCreate) continue;
    marks[planned[i].target] = absl::StrCat(set.mark, i, set.mark);
  }
  return marks;
}

class Previewer {
 public:
  Previewer(Draft& draft, const ChangeSet& set, const std::vector<Planned>& planned)
      : draft_(draft), wording_(draft, MentionMarks(set, planned)), set_(set), planned_(planned) {}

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
  v1::Preview Describe(const Operation& operation, const Planned& planned) {
    const model::RecordKey& key = planned.target;
    const auto title = [&](std::string_view verb, const Json& record) {
      return absl::StrCat(verb, " ", model::NamesOf(key.type).noun, ": ",
                          wording_.TitleWithId(key.type, record));
    };
    v1::Preview preview;
    preview.set_op(KindName(operation.kind));
    preview.set_type(model::NamesOf(key.type).plural);
    preview.set_handle(key.handle);
    Lines details;
    Lines warnings = planned.warnings;
    if (operation.kind == Operation::Kind::kCreate) {
      preview.set_title(absl::StrCat("Add ", model::NamesOf(key.type).noun, ": ",
                                     wording_.Title(key.type, planned.own.after)));
      details = wording_.Contents(key.type, planned.own.after);
      created_.insert(key);
    } else if (operation.kind == Operation::Kind::kUpdate) {
      preview.set_title(title("Edit", draft_.Original(key)));
      details = wording_.Differences(key.type, planned.own.before, planned.own.after);
      for (const std::string& name : planned.dropped_strays)
        details.push_back("remove the stray field " + name);
      for (std::string& line : Happenings(wording_, key, planned.own, ""))
        said_.insert(std::move(line));
      if (details.empty()) details.emplace_back(kNoChange);
    } else if (operation.kind == Operation::Kind::kDelete) {
      preview.set_title(title("Delete", draft_.Original(key)));
      said_.insert(absl::StrCat("delete ", wording_.Mention(key)));
    } else {
      preview.set_title(absl::StrCat(title("Merge", draft_.Original(planned.duplicate)), " into ",
                                     wording_.TitleWithId(key.type, draft_.Original(key))));
      details = MergeDetails(planned, warnings);
    }
    preview.mutable_details()->Assign(details.begin(), details.end());
    preview.mutable_warnings()->Assign(warnings.begin(), warnings.end());
    return preview;
  }

  Lines MergeDetails(const Planned& planned, Lines& warnings) {
    const model::RecordKey& key = planned.target;
    const Change& kept = planned.effects.at(key);
    Lines details = wording_.Differences(key.type, kept.before, kept.after);
    for (std::string& line : Happenings(wording_, key, kept, "")) said_.insert(std::move(line));
    for (const auto& [duplicate, survivor] : planned.merges) {
      const std::string label = wording_.Label(duplicate);
      if (duplicate != planned.duplicate) {
        details.push_back(absl::StrCat("also merge ", wording_.Mention(duplicate), " into ",
                                       wording_.Label(survivor)));
      }
      said_.insert(absl::StrCat("delete ", wording_.Mention(duplicate)));
      const Json lost = draft_.Seen(duplicate.type, planned.effects.at(duplicate).before);
      const Json remaining = draft_.Seen(survivor.type, planned.effects.at(survivor).after);
      for (const std::string& value : LostValues(duplicate.type, lost, remaining)) {
        details.push_back(absl::StrCat("lost with ", label, ": ", value));
      }
      if (absl::c_contains(model::HandlesIn(json::At(remaining, "person_ref_list")),
                           survivor.handle)) {
        warnings.push_back(absl::StrCat(wording_.Label(survivor), " will be their own associate."));
      }
      if (duplicate.type == model::RecordType::kPerson)
        WarnOfTwoVitals(draft_.Seen(survivor.type, planned.effects.at(survivor).before), lost,
                        warnings);
    }
    return details;
  }

  Lines LostValues(model::RecordType type, const Json& duplicate, const Json& remaining) {
    constexpr std::string_view kCarriedOver[] = {"primary_name", "gramps_id", "private",
                                                 "father_handle", "mother_handle"};
    Lines lost;
    for (const model::Field& field : model::ShapeOf(type).fields) {
      const Json& value = json::At(duplicate, field.name);
      if (field.list || field.label.empty() || absl::c_contains(kCarriedOver, field.name) ||
          (type == model::RecordType::kPlace && field.name == "name") ||
          SameContent(value, json::At(remaining, field.name))) {
        continue;
      }
      if (const std::string words = wording_.Value(field, value); !words.empty())
        lost.push_back(absl::StrCat(field.label, ": ", words));
    }
    // A child of both families keeps the relations that the kept family gives it.
    for (const Json& child : json::Items(json::At(duplicate, "child_ref_list"))) {
      const bool related_otherwise = std::ranges::any_of(
          json::Items(json::At(remaining, "child_ref_list")), [&](const Json& kept) {
            return kept["ref"] == child["ref"] &&
                   (json::At(kept, "frel") != json::At(child, "frel") ||
                    json::At(kept, "mrel") != json::At(child, "mrel"));
          });
      if (related_otherwise)
        lost.push_back("the relations of " +
                       wording_.Value(*model::ShapeOf(type).Find("child_ref_list"), child));
    }
    return lost;
  }

  void WarnOfTwoVitals(const Json& kept, const Json& duplicate, Lines& warnings) {
    for (const char* vital : {"birth", "death"}) {
      const std::string own = VitalEvent(kept, vital);
      const std::string other = VitalEvent(duplicate, vital);
      if (own.empty() || other.empty() || own == other) continue;
      warnings.push_back(absl::StrCat("Both ", vital, "s are kept, each with its citations. ",
                                      wording_.Label({model::RecordType::kEvent, own}), " leads; ",
                                      wording_.Label({model::RecordType::kEvent, other}),
                                      " follows it."));
    }
  }

  void AddSideEffects(const Operation& operation, const Planned& planned, v1::Preview& preview) {
    for (const auto& [key, change] : Effective(planned.effects)) {
      // A new record's own entry, and those of its families, already say how it ends up.
      if (created_.contains(key) && operation.kind <= Operation::Kind::kUpdate) continue;
      for (const std::string& line : Happenings(wording_, key, change, "add")) {
        if (!said_.contains(line)) preview.add_side_effects(line + CitedChild(planned, key));
      }
    }
  }

  // Names the child whose link a citation from `cite` is for, if it is for one.
  std::string CitedChild(const Planned& planned, const model::RecordKey& key) {
    for (const Json& child : json::Items(json::At(planned.own.after, "child_ref_list"))) {
      if (key.type != model::RecordType::kCitation ||
          !json::Holds(json::At(child, "citation_list"), key.handle))
        continue;
      return absl::StrCat(
          ", for the link to ",
          wording_.Label({model::RecordType::kPerson, json::Text(json::At(child, "ref"))}));
    }
    return "";
  }

  Draft& draft_;
  Wording wording_;
  const ChangeSet& set_;
  const std::vector<Planned>& planned_;
  std::set<model::RecordKey> created_;
  std::set<std::string> said_;  // What the operations state themselves is no side effect.
};

}  // namespace

std::vector<v1::Preview> MakePreviews(Draft& draft, const ChangeSet& set,
                                      const std::vector<Planned>& planned) {
  return Previewer(draft, set, planned).MakeAll();
}

v1::Preview MakeUndoPreview(Draft& draft, const v1::Journal& undone) {
  v1::Preview preview;
  preview.set_op(KindName(Operation::Kind::kUndo));
  preview.set_title(absl::StrCat("Undo change set ", undone.change_id(), " of ",
                                 UtcTime(absl::FromUnixMillis(undone.create_time_ms()))));
  Wording wording(draft);
  for (const auto& [key, change] : draft.changes()) {
    for (const std::string& line : Happenings(wording, key, change, "restore"))
      preview.add_details(line);
  }
  return preview;
}

std::vector<std::string> WarningsOf(const v1::Preview& preview) {
  Lines warnings(preview.warnings().begin(), preview.warnings().end());
  warnings.insert(warnings.end(), preview.cautions().begin(), preview.cautions().end());
  return warnings;
}

std::string Summary(const v1::Plan& plan, std::string_view tree_name) {
  std::string summary = absl::StrCat("Apply these ", plan.previews_size(),
                                     " change(s) to the tree ", Escaped(tree_name), "?\n");
  for (int number = 1; const v1::Preview& preview : plan.previews()) {
    absl::StrAppend(&summary, "\n", number++, ". ", Escaped(preview.title()));
    const auto list = [&](std::string_view lead, const auto& lines) {
      for (const std::string& line : lines)
        absl::StrAppend(&summary, "\n    - ", lead, Escaped(line));
    };
    list("", preview.details());
    list("Also: ", preview.side_effects());
    list("Warning: ", WarningsOf(preview));
  }
  return summary;
}

}  // namespace gramps_mcp::write_service
