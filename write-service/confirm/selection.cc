#include "write-service/confirm/selection.h"

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "common/base/text.h"
#include "re2/re2.h"
#include "write-service/plan/changes.h"
#include "write-service/plan/raw_references.h"
#include "write-service/plan/resolver.h"

namespace gramps_mcp::write_service {
namespace {

absl::StatusOr<std::string> ReadEdit(const EditKey& field, const Json& value) {
  static const LazyRE2 kAllowed = {R"([\t\n\r\P{Cc}]{1,500})"};
  std::string text(absl::StripAsciiWhitespace(json::Text(value)));
  if (RE2::FullMatch(text, *kAllowed)) return text;
  return Invalid(field.editable.label(), " in change ", field.operation + 1,
                 " must be text of 1 to 500 characters, without control characters.");
}

// `name`, or the handle of the tag that the set renames to it, since the user may edit that new
// name or leave the renaming out.
std::string StableTagName(const Previews& previews, const std::string& name) {
  const auto renaming = std::ranges::find_if(previews, [&](const v1::Preview& preview) {
    return preview.type() == model::NamesOf(model::RecordType::kTag).plural &&
           !preview.editables().empty() && preview.editables(0).value() == name;
  });
  return renaming == previews.end() ? name : renaming->handle();
}

}  // namespace

v1::CardChoices ChoicesOf(const Selection& selection) {
  v1::CardChoices choices;
  for (const int index : selection.ticked) (*choices.mutable_selection())[index] = true;
  for (const int index : selection.unticked) (*choices.mutable_selection())[index] = false;
  choices.mutable_edits()->insert(selection.edits.begin(), selection.edits.end());
  return choices;
}

std::vector<EditKey> EditKeys(const Previews& previews) {
  std::vector<EditKey> keys;
  for (int operation = 0; operation < previews.size(); ++operation) {
    for (const v1::Editable& editable : previews[operation].editables()) {
      keys.push_back({absl::StrCat("ed", keys.size()), operation, editable});
    }
  }
  return keys;
}

std::set<int> Prerequisites(const Previews& previews, int operation) {
  std::set<int> found;
  for (std::vector<int> open = {operation}; !open.empty();) {
    const v1::Preview& preview = previews[open.back()];
    open.pop_back();
    for (const int needed : preview.needs()) {
      if (needed != operation && found.insert(needed).second) open.push_back(needed);
    }
  }
  return found;
}

absl::StatusOr<Selection> ReadSelection(const Json& ticks, const Json& edits,
                                        const Previews& previews) {
  Selection selection;
  for (const auto& [key, ticked] : json::Members(ticks)) {
    int index = 0;
    if (!absl::SimpleAtoi(key, &index) || absl::StrCat(index) != key || index < 0 ||
        index >= previews.size() || !ticked.is_boolean()) {
      return Invalid("`selection` takes the keys 0 to ", previews.size() - 1,
                     " with true or false, not ", Quote(key), ": ", Shorten(Dump(ticked), 40), ".");
    }
    (ticked == true ? selection.ticked : selection.unticked).insert(index);
  }
  for (const int index : selection.ticked) {
    for (const int needed : previews[index].needs()) {
      if (selection.ticked.contains(needed)) continue;
      return Invalid(Quote(previews[index].title()), " needs ", Quote(previews[needed].title()),
                     ", which is not ticked.");
    }
  }
  const std::vector<EditKey> fields = EditKeys(previews);
  for (const auto& [key, value] : json::Members(edits)) {
    const auto field = std::ranges::find(fields, key, &EditKey::key);
    if (field == fields.end()) return Invalid("This card has no field ", Quote(key), ".");
    // A text that is still as the model wrote it is no edit, so the rules for edits do not apply.
    if (!selection.ticked.contains(field->operation) || value == field->editable.value()) continue;
    ASSIGN_OR_RETURN(selection.edits[key], ReadEdit(*field, value));
  }
  return selection;
}

ChangeSet ApplySelection(ChangeSet set, const Previews& previews, const Selection& selection) {
  // New records are referred to by "@name" from here on, since an edit may rename a tag.
  const CreateIndex creates(set);
  const auto rewrite = [&](const RawReference& reference) -> std::string {
    const std::optional<int> creator = creates.Find(reference.target, reference.text);
    if (!creator)
      return reference.target == model::RecordType::kTag ? StableTagName(previews, reference.text)
                                                         : reference.text;
    return selection.ticked.contains(*creator) ? absl::StrCat("@", *creator) : "";
  };
  if (set.cite.is_object()) {
    const std::string source = rewrite(
        {model::RecordType::kSource, std::string(model::As<model::Citation>(set.cite).source())});
    set.cite[field::kSourceHandle] = source;
    if (source.empty()) set.cite = nullptr;
  }
  for (const EditKey& field : EditKeys(previews)) {
    if (!selection.edits.contains(field.key)) continue;
    set.operations[field.operation].fields[Json::json_pointer(field.editable.pointer())] =
        selection.edits.at(field.key);
  }
  std::vector<Operation> ticked;
  for (const int index : selection.ticked) {
    Operation& operation = ticked.emplace_back(set.operations[index]);
    operation.name = absl::StrCat(index);
    RewriteRawReferences(operation, rewrite);
  }
  set.operations = std::move(ticked);
  return set;
}

absl::Status CheckCardShowedAllChanges(const v1::Plan& shown, const v1::Plan& narrowed) {
  const Changes seen = ChangesOf(shown);
  for (const auto& [key, change] : Effective(ChangesOf(narrowed))) {
    const auto counterpart = seen.find(key);
    const bool deletes = change.after.is_null();
    if (change.before.is_null() ||
        (counterpart != seen.end() && (!deletes || counterpart->second.after.is_null())))
      continue;
    return Invalid(
        "With only these changes ticked, ", model::NamesOf(key.type).noun, " ",
        json::Text(json::At(change.before, model::IdField(key.type))), " would be ",
        deletes ? "deleted" : "edited",
        ", which the card does not show. Tick the others, or ask for just these changes anew.");
  }
  return absl::OkStatus();
}

}  // namespace gramps_mcp::write_service
