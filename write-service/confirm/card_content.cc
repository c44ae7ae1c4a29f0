#include "write-service/confirm/card_content.h"

#include "write-service/confirm/selection.h"
#include "write-service/plan/summary.h"

namespace gramps_mcp::write_service {
namespace {

// Each change is drawn under its lowest-numbered prerequisite, unless that would make a cycle.
std::map<int, int> Parents(const Previews& previews) {
  std::map<int, int> parents;
  const auto is_under = [&](int change, int other) {
    while (change != other && parents.contains(change)) change = parents.at(change);
    return change == other;
  };
  for (int index = previews.size() - 1; index >= 0; --index) {
    for (const int needed : previews[index].needs()) {
      if (!is_under(needed, index)) parents.try_emplace(index, needed);
    }
  }
  return parents;
}

template <typename Items, typename Convert>
Json JsonList(const Items& items, const Convert& convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

Json LineAsJson(const v1::CardLine& line) {
  const auto span_as_json = [](const v1::CardLine::Span& span) {
    return span.has_edit_key() ? Json{{"edit", span.edit_key()}} : Json(span.text());
  };
  return {{"spans", JsonList(line.spans(), span_as_json)},
          {"mentions", JsonList(line.mentions(), std::identity())}};
}

Json FieldAsJson(const v1::Card::Field& field) {
  return {{"key", field.key()},
          {"label", field.editable().label()},
          {"value", field.editable().value()},
          {"multiline", field.editable().multiline()}};
}

Json FamilyAsJson(const v1::FamilySketch& sketch) {
  Json family = {{"title", LineAsJson(sketch.label())},
                 {"parents", Json::array()},
                 {"children", Json::array()}};
  for (const v1::FamilySketch::Member& member : sketch.members()) {
    const char* staying = member.before() ? "kept" : "new";
    family[member.parent() ? "parents" : "children"].push_back(
        {{"name", LineAsJson(member.label())},
         {"mark", member.after() ? staying : "removed"},
         {"changes", JsonList(member.operations(), std::identity())}});
  }
  return family;
}

}  // namespace

absl::StatusOr<v1::Card> MakeCard(const ChangeSet& set, const v1::Plan& plan,
                                  const Replan& replan) {
  const Previews& previews = plan.previews();
  const Placeholders placeholders;
  Selection everything;
  for (int index = 0; index < previews.size(); ++index) everything.ticked.insert(index);
  for (const EditKey& field : EditKeys(previews))
    everything.edits[field.key] = placeholders.ForEdit(field.key);
  ASSIGN_OR_RETURN(v1::Plan drawn, replan(ApplySelection(set, previews, everything), placeholders));

  v1::Card card;
  const auto parse_all = [&](const auto& texts, auto* lines) {
    for (const std::string& text : texts) *lines->Add() = placeholders.Parse(text);
  };
  for (int index = 0; index < previews.size(); ++index) {
    v1::Preview& preview = *drawn.mutable_previews(index);
    *preview.mutable_cautions() = previews[index].cautions();
    v1::Card::Change& change = *card.add_changes();
    change.set_kind(preview.kind());
    change.set_type(preview.type());
    *change.mutable_title() = placeholders.Parse(preview.title());
    parse_all(preview.details(), change.mutable_details());
    parse_all(preview.side_effects(), change.mutable_side_effects());
    parse_all(WarningsOf(preview), change.mutable_warnings());
    for (const int needed : Prerequisites(previews, index)) change.add_needs(needed);
  }
  for (const auto& [index, parent] : Parents(previews))
    card.mutable_changes(index)->set_parent(parent);
  for (const auto& [key, index, editable] : EditKeys(previews)) {
    v1::Card::Field& field = *card.mutable_changes(index)->add_fields();
    field.set_key(key);
    *field.mutable_editable() = editable;
  }
  card.mutable_families()->Swap(drawn.mutable_families());
  return card;
}

Json CardAsJson(const v1::Card& card) {
  int index = 0;
  const auto change_as_json = [&](const v1::Card::Change& change) -> Json {
    return {{"index", index++},
            {"op", KindName(change.kind())},
            {"type", change.type()},
            {"title", LineAsJson(change.title())},
            {"details", JsonList(change.details(), LineAsJson)},
            {"side_effects", JsonList(change.side_effects(), LineAsJson)},
            {"warnings", JsonList(change.warnings(), LineAsJson)},
            {"parent", change.has_parent() ? Json(change.parent()) : Json()},
            {"needs", JsonList(change.needs(), std::identity())},
            {"fields", JsonList(change.fields(), FieldAsJson)}};
  };
  return {{"tree", card.tree()},
          {"expires_at_ms", card.expire_time_ms()},
          {"changes", JsonList(card.changes(), change_as_json)},
          {"families", JsonList(card.families(), FamilyAsJson)}};
}

Json ChoicesAsJson(const v1::CardChoices& choices) {
  Json json = {{"selection", Json::object()}, {"edits", Json::object()}};
  for (const auto& [index, ticked] : choices.selection())
    json["selection"][absl::StrCat(index)] = ticked;
  for (const auto& [key, text] : choices.edits()) json["edits"][key] = text;
  return json;
}

}  // namespace gramps_mcp::write_service
