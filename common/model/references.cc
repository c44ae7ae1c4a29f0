#include "common/model/references.h"

#include <span>

#include "common/model/shape.h"

namespace gramps_mcp::model {
namespace {

void CollectReferences(const Shape& shape, const Json& object, std::set<RecordKey>& found) {
  for (const Field& field : shape.fields) {
    if (field.kind != Field::Kind::kReference && field.kind != Field::Kind::kObject) continue;
    const Json& value = json::At(object, field.name);
    for (const Json& item : field.list ? std::span(json::Items(value)) : std::span(&value, 1)) {
      if (field.kind == Field::Kind::kObject) {
        CollectReferences(*field.shape, item, found);
      } else if (!json::Text(item).empty()) {
        found.insert({field.target, json::Text(item)});
      }
    }
  }
}

void RepointFields(const Shape& shape, Json& object, const RecordKey& from, const std::string& to) {
  for (const Field& field : shape.fields) {
    if (!object.contains(field.name)) continue;
    Json& value = object[field.name];
    if (field.kind == Field::Kind::kReference && field.target == from.type) {
      if (value == from.handle) value = to.empty() ? field.Default() : Json(to);
      if (!json::Holds(value, from.handle)) continue;
      auto& handles = value.get_ref<Json::array_t&>();
      if (!to.empty() && !json::Holds(value, to))
        *std::ranges::find(handles, Json(from.handle)) = to;
      std::erase(handles, Json(from.handle));
    } else if (field.kind == Field::Kind::kObject && !field.list) {
      RepointFields(*field.shape, value, from, to);
    } else if (field.kind == Field::Kind::kObject && value.is_array()) {
      const Field* ref = field.shape->Find("ref");
      if (to.empty() && ref != nullptr && ref->target == from.type) {
        std::erase_if(value.get_ref<Json::array_t&>(),
                      [&](const Json& item) { return json::At(item, "ref") == from.handle; });
      }
      for (Json& item : value) RepointFields(*field.shape, item, from, to);
    }
  }
}

std::string LinkTo(RecordType type, std::string_view handle) {
  return absl::StrCat("gramps://", NamesOf(type).class_name, "/handle/", handle);
}

}  // namespace

std::set<RecordKey> ReferencesOf(RecordType type, const Json& record) {
  std::set<RecordKey> found;
  CollectReferences(ShapeOf(type), record, found);
  return found;
}

std::set<RecordKey> TextLinksOf(const Json& note) {
  std::set<RecordKey> found;
  for (const Json& style : json::Items(json::At(note, "text", "tags"))) {
    for (const RecordTypeNames& names : kRecordTypes) {
      const std::string& value = json::Text(json::At(style, "value"));
      const std::string start = LinkTo(names.type, "");
      if (value.starts_with(start)) found.insert({names.type, value.substr(start.size())});
    }
  }
  return found;
}

void Repoint(RecordType type, Json& record, const RecordKey& from, const std::string& to) {
  RepointFields(ShapeOf(type), record, from, to);
  if (!TextLinksOf(record).contains(from)) return;
  const auto links = [&](const Json& style) {
    return json::At(style, "value") == LinkTo(from.type, from.handle);
  };
  auto& styles = record["text"]["tags"].get_ref<Json::array_t&>();
  if (to.empty()) std::erase_if(styles, links);
  for (Json& style : styles) {
    if (links(style)) style["value"] = LinkTo(from.type, to);
  }
}

std::vector<std::string> HandlesIn(const Json& list) {
  std::vector<std::string> handles;
  for (const Json& item : json::Items(list))
    handles.push_back(json::Text(item.is_object() ? json::At(item, "ref") : item));
  return handles;
}

std::vector<std::string> ParentsIn(const Json& family) {
  std::vector<std::string> parents = {json::Text(json::At(family, "father_handle")),
                                      json::Text(json::At(family, "mother_handle"))};
  std::erase(parents, "");
  return parents;
}

}  // namespace gramps_mcp::model
