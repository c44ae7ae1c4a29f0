#include "write-service/confirm/card_page.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "common/base/crypto.h"
#include "write-service/confirm/selection.h"
#include "write-service/plan/previews.h"

namespace gramps_mcp::write_service {
namespace {

constexpr std::string_view kPage =
#include "card.html.inc"
    ;

// Between two marks stands an edit key, or the index of an operation whose record is mentioned.
Json CardLine(const std::string& text, const std::string& mark) {
  Json line = {{"spans", Json::array()}, {"mentions", Json::array()}};
  bool marked = false;
  for (const std::string_view part : absl::StrSplit(text, mark)) {
    if (int index = 0; marked && absl::SimpleAtoi(part, &index)) {
      line["mentions"].push_back(index);
    } else if (!part.empty()) {
      line["spans"].push_back(marked ? Json{{"edit", part}} : Json(part));
    }
    marked = !marked;
  }
  return line;
}

// Each change hangs under its lowest-numbered prerequisite, unless that would close a circle.
std::map<int, int> Parents(const Previews& previews) {
  std::map<int, int> parents;
  const auto hangs_under = [&](int change, int other) {
    while (change != other && parents.contains(change)) change = parents.at(change);
    return change == other;
  };
  for (int index = previews.size() - 1; index >= 0; --index) {
    for (const int needed : previews[index].needs()) {
      if (!hangs_under(needed, index)) parents.try_emplace(index, needed);
    }
  }
  return parents;
}

Json CardChanges(const Previews& previews, const Previews& marked, const std::string& mark) {
  const auto lines = [&](const auto& texts) {
    Json list = Json::array();
    for (const std::string& text : texts) list.push_back(CardLine(text, mark));
    return list;
  };
  const std::map<int, int> parents = Parents(previews);
  Json changes = Json::array();
  for (int index = 0; index < previews.size(); ++index) {
    v1::Preview words = marked[index];
    *words.mutable_cautions() = previews[index].cautions();
    changes.push_back({{"index", index},
                       {"op", words.op()},
                       {"type", words.type()},
                       {"title", CardLine(words.title(), mark)},
                       {"details", lines(words.details())},
                       {"side_effects", lines(words.side_effects())},
                       {"warnings", lines(WarningsOf(words))},
                       {"parent", parents.contains(index) ? Json(parents.at(index)) : Json()},
                       {"needs", Prerequisites(previews, index)},
                       {"fields", Json::array()}});
  }
  for (const auto& [key, index, editable] : EditKeys(previews)) {
    changes[index]["fields"].push_back({{"key", key},
                                        {"label", editable.label()},
                                        {"value", editable.value()},
                                        {"multiline", editable.multiline()}});
  }
  return changes;
}

Json CardFamily(const v1::FamilySketch& sketch, const std::string& mark) {
  Json family = {{"title", CardLine(sketch.title(), mark)},
                 {"parents", Json::array()},
                 {"children", Json::array()}};
  for (const v1::FamilySketch::Member& member : sketch.members()) {
    const char* staying = member.before() ? "kept" : "new";
    family[member.parent() ? "parents" : "children"].push_back(
        {{"name", CardLine(member.name(), mark)},
         {"mark", member.after() ? staying : "removed"},
         {"changes", std::vector(member.operations().begin(), member.operations().end())}});
  }
  return family;
}

}  // namespace

const std::string& CardUri() {
  static const std::string kUri =
      absl::StrCat("ui://gramps-mcp/changes-", Sha256Hex(kPage).substr(0, 12), ".html");
  return kUri;
}

std::string CardPage(std::string_view key) {
  return absl::StrReplaceAll(kPage, {{"{{key}}", key}});
}

absl::StatusOr<Json> DrawCard(const ChangeSet& set, const v1::Plan& plan,
                              const std::function<absl::StatusOr<v1::Plan>(ChangeSet)>& replan) {
  const std::string mark =
      absl::StrCat("<", RandomHex(8), ">");  // No text in a tree can imitate it.
  Selection marks;
  for (int index = 0; index < plan.previews_size(); ++index) marks.ticked.insert(index);
  for (const EditKey& field : EditKeys(plan.previews()))
    marks.edits[field.key] = absl::StrCat(mark, field.key, mark);
  ChangeSet marked_set = Narrowed(set, plan.previews(), marks);
  marked_set.mark = mark;
  ASSIGN_OR_RETURN(const v1::Plan marked, replan(std::move(marked_set)));

  Json card = {{"changes", CardChanges(plan.previews(), marked.previews(), mark)},
               {"families", Json::array()}};
  for (const v1::FamilySketch& sketch : marked.families())
    card["families"].push_back(CardFamily(sketch, mark));
  return card;
}

}  // namespace gramps_mcp::write_service
