#include "write-service/confirm/card_json.h"

#include <ranges>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "write-service/plan/operations.h"

namespace gramps_mcp::write_service {
namespace {

template <typename Items, typename Convert = std::identity>
Json JsonList(Items&& items, const Convert& convert = {}) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

// Those of `members` that say something, so that the cards of earlier versions read as they did.
void AddPresent(const Json& members, Json& object) {
  for (const auto& [name, value] : json::Members(members)) {
    if (!json::IsBlank(value)) object[name] = value;
  }
}

Json LineAsJson(const v1::CardLine& line) {
  const auto span_as_json = [](const v1::CardLine::Span& span) {
    return span.has_edit_key() ? Json{{"edit", span.edit_key()}} : Json(span.text());
  };
  return {{"spans", JsonList(line.spans(), span_as_json)}, {"mentions", JsonList(line.mentions())}};
}

Json FieldAsJson(const v1::Card::Field& field) {
  const v1::Editable& editable = field.editable();
  Json json = {{"key", field.key()},
               {"label", editable.label()},
               {"value", editable.value()},
               {"multiline", editable.multiline()}};
  if (editable.kind() != v1::Editable::KIND_UNSPECIFIED)
    json["kind"] =
        absl::AsciiStrToLower(absl::StripPrefix(v1::Editable::Kind_Name(editable.kind()), "KIND_"));
  AddPresent({{"reading", editable.reading()},
              {"choices", editable.choices()},
              {"problem", field.problem()}},
             json);
  return json;
}

Json FamilyAsJson(const v1::FamilySketch& sketch) {
  constexpr std::array kMarks = {std::array{"omitted", "new"}, std::array{"removed", "kept"}};
  Json family = {{"title", LineAsJson(sketch.label())},
                 {"parents", Json::array()},
                 {"children", Json::array()}};
  for (const v1::FamilySketch::Member& member : sketch.members()) {
    family[member.parent() ? "parents" : "children"].push_back(
        {{"name", LineAsJson(member.label())},
         {"mark", kMarks[member.before() ? 1 : 0][member.after() ? 1 : 0]},
         {"changes", JsonList(member.operations())}});
  }
  return family;
}

Json ScanAsJson(const v1::Scan& scan) {
  const auto region_as_json = [](const v1::Scan::Region& region) {
    return Json{{"label", region.label()}, {"edges", JsonList(region.edges())}};
  };
  return {{"media", scan.media()},
          {"title", scan.title()},
          {"regions", JsonList(scan.regions(), region_as_json)}};
}

Json ChangeAsJson(const v1::Card::Change& change, int index) {
  Json json = {{"index", index},
               {"op", KindName(change.kind())},
               {"type", change.type()},
               {"title", LineAsJson(change.title())},
               {"details", JsonList(change.details(), LineAsJson)},
               {"side_effects", JsonList(change.side_effects(), LineAsJson)},
               {"warnings", JsonList(change.warnings(), LineAsJson)},
               {"parent", change.has_parent() ? Json(change.parent()) : Json()},
               {"needs", JsonList(change.needs())},
               {"fields", JsonList(change.fields(), FieldAsJson)}};
  AddPresent({{"group", change.group()}, {"empty", change.is_empty()}}, json);
  return json;
}

void AddPage(const v1::Card& card, int page, Json& json) {
  const bool pages_details = card.changes_size() == 1;
  const int items = pages_details ? card.changes(0).details_size() : card.changes_size();
  const int size = card.page_size() > 0 ? card.page_size() : std::max(items, 1);
  const int pages = std::max(1, (items + size - 1) / size);
  page = std::min(page, pages - 1);
  const auto on_page = std::views::iota(page * size, std::min(items, (page + 1) * size));
  if (pages_details) {
    json["changes"] = Json::array({ChangeAsJson(card.changes(0), 0)});
    json["changes"][0]["details"] =
        JsonList(on_page, [&](int at) { return LineAsJson(card.changes(0).details(at)); });
  } else {
    json["changes"] = JsonList(on_page, [&](int at) { return ChangeAsJson(card.changes(at), at); });
  }
  if (pages > 1) json.update({{"page", page}, {"pages", pages}});
}

}  // namespace

Json CardAsJson(const v1::Card& card, int page) {
  Json json = {{"tree", card.tree()},
               {"expires_at_ms", card.expire_time_ms()},
               {"families", JsonList(card.families(), FamilyAsJson)}};
  AddPage(card, page, json);
  if (card.groups().empty()) return json;
  int warnings = 0;
  for (const v1::Card::Change& change : card.changes()) warnings += change.warnings_size();
  json.update({{"total", card.changes_size()}, {"count", card.count()}, {"warnings", warnings}});
  for (const auto& [key, title] : card.groups()) json["groups"][key] = title;
  for (const auto& [key, choices] : card.choices())
    json["choices"][key] = JsonList(choices.names());
  AddPresent({{"plan", card.digest()},
              {"problem", card.problem()},
              {"users_own", card.is_users_own()},
              {"fields", JsonList(card.fields(), FieldAsJson)},
              {"scans", JsonList(card.scans(), ScanAsJson)},
              {"left_alone", JsonList(card.left_alone())},
              {"corrections", JsonList(card.corrections())}},
             json);
  return json;
}

Json ChoicesAsJson(const v1::CardChoices& choices) {
  Json json = {{"selection", Json::object()}, {"edits", Json::object()}};
  for (const auto& [index, ticked] : choices.selection())
    json["selection"][absl::StrCat(index)] = ticked;
  for (const auto& [key, text] : choices.edits()) json["edits"][key] = text;
  AddPresent({{"comment", choices.comment()}}, json);
  return json;
}

}  // namespace gramps_mcp::write_service
