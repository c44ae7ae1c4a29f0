#include "write-service/migration.h"

#include "absl/strings/numbers.h"
#include "write-service/plan/operations.h"

namespace gramps_mcp::write_service {
namespace {

void MigrateKinds(google::protobuf::RepeatedPtrField<v1::Preview>& previews) {
  for (v1::Preview& preview : previews) {
    if (preview.kind() == v1::OPERATION_KIND_UNSPECIFIED) preview.set_kind(KindNamed(preview.op()));
  }
}

// Appends each item of `object[name]`, as `read` gives it, to a repeated field.
template <typename Repeated, typename Read>
void ReadList(const Json& object, std::string_view name, const Read& read, Repeated* list) {
  for (const Json& item : json::Items(json::At(object, name))) list->Add(read(item));
}

int LegacyIndex(const Json& index) { return static_cast<int>(json::Integer(index)); }

v1::CardLine LegacyLine(const Json& old) {
  v1::CardLine line;
  for (const Json& item : json::Items(json::At(old, "spans"))) {
    v1::CardLine::Span& span = *line.add_spans();
    item.is_string() ? span.set_text(json::Text(item))
                     : span.set_edit_key(json::Text(json::At(item, "edit")));
  }
  ReadList(old, "mentions", LegacyIndex, line.mutable_mentions());
  return line;
}

v1::Card::Field LegacyField(const Json& old) {
  v1::Card::Field field;
  field.set_key(json::Text(json::At(old, "key")));
  field.mutable_editable()->set_label(json::Text(json::At(old, "label")));
  field.mutable_editable()->set_value(json::Text(json::At(old, "value")));
  field.mutable_editable()->set_multiline(json::At(old, "multiline") == true);
  return field;
}

v1::Card::Change LegacyChange(const Json& old) {
  v1::Card::Change change;
  change.set_kind(KindNamed(json::Text(json::At(old, "op"))));
  change.set_type(json::Text(json::At(old, "type")));
  *change.mutable_title() = LegacyLine(json::At(old, "title"));
  ReadList(old, "details", LegacyLine, change.mutable_details());
  ReadList(old, "side_effects", LegacyLine, change.mutable_side_effects());
  ReadList(old, "warnings", LegacyLine, change.mutable_warnings());
  if (!json::At(old, "parent").is_null()) change.set_parent(LegacyIndex(old["parent"]));
  ReadList(old, "needs", LegacyIndex, change.mutable_needs());
  ReadList(old, "fields", LegacyField, change.mutable_fields());
  return change;
}

v1::FamilySketch LegacyFamily(const Json& old) {
  v1::FamilySketch family;
  *family.mutable_label() = LegacyLine(json::At(old, "title"));
  for (const bool parent : {true, false}) {
    for (const Json& item : json::Items(json::At(old, parent ? "parents" : "children"))) {
      v1::FamilySketch::Member& member = *family.add_members();
      *member.mutable_label() = LegacyLine(json::At(item, "name"));
      member.set_parent(parent);
      member.set_before(json::At(item, "mark") != "new");
      member.set_after(json::At(item, "mark") != "removed");
      ReadList(item, "changes", LegacyIndex, member.mutable_operations());
    }
  }
  return family;
}

}  // namespace

void Migrate(v1::Proposal& proposal) {
  MigrateKinds(*proposal.mutable_previews());
  if (!proposal.has_review_card() && !proposal.card().empty()) {
    const Json old = ParseOrNull(proposal.card());
    v1::Card& card = *proposal.mutable_review_card();
    card.set_tree(json::Text(json::At(old, "tree")));
    card.set_expire_time_ms(json::Integer(json::At(old, "expires_at_ms")));
    ReadList(old, "changes", LegacyChange, card.mutable_changes());
    ReadList(old, "families", LegacyFamily, card.mutable_families());
  }
  if (!proposal.has_card_choices() && !proposal.choices().empty()) {
    const Json old = ParseOrNull(proposal.choices());
    v1::CardChoices& choices = *proposal.mutable_card_choices();
    for (const auto& [key, ticked] : json::Members(json::At(old, "selection"))) {
      if (int index = 0; absl::SimpleAtoi(key, &index))
        (*choices.mutable_selection())[index] = ticked == true;
    }
    for (const auto& [key, text] : json::Members(json::At(old, "edits")))
      (*choices.mutable_edits())[key] = json::Text(text);
  }
}

void Migrate(v1::Journal& journal) { MigrateKinds(*journal.mutable_plan()->mutable_previews()); }

}  // namespace gramps_mcp::write_service
