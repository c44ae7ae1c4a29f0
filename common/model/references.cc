#include "common/model/references.h"

#include <span>

#include "common/model/fields.h"
#include "common/model/shape.h"

namespace gramps_mcp::model {
namespace {

void CollectReferences(const Shape& shape, const Json& object, std::set<RecordKey>& found) {
  for (const Field& member : shape.fields) {
    if (member.kind != Field::Kind::kReference && member.kind != Field::Kind::kObject) continue;
    const Json& value = json::At(object, member.name);
    for (const Json& item : member.list ? std::span(json::Items(value)) : std::span(&value, 1)) {
      if (member.kind == Field::Kind::kObject) {
        CollectReferences(*member.shape, item, found);
      } else if (!json::Text(item).empty()) {
        found.insert({member.target, json::Text(item)});
      }
    }
  }
}

void RepointFields(const Shape& shape, Json& object, const RecordKey& from, const std::string& to) {
  for (const Field& member : shape.fields) {
    if (!object.contains(member.name)) continue;
    Json& value = object[member.name];
    if (member.kind == Field::Kind::kReference && member.target == from.type) {
      if (value == from.handle) value = to.empty() ? member.Default() : Json(to);
      if (!json::Holds(value, from.handle)) continue;
      auto& handles = value.get_ref<Json::array_t&>();
      if (!to.empty() && !json::Holds(value, to))
        *std::ranges::find(handles, Json(from.handle)) = to;
      std::erase(handles, Json(from.handle));
    } else if (member.kind == Field::Kind::kObject && !member.list) {
      RepointFields(*member.shape, value, from, to);
    } else if (member.kind == Field::Kind::kObject && value.is_array()) {
      const Field* ref = member.shape->Find(field::kRef);
      if (to.empty() && ref != nullptr && ref->target == from.type) {
        std::erase_if(value.get_ref<Json::array_t&>(),
                      [&](const Json& item) { return json::At(item, field::kRef) == from.handle; });
      }
      for (Json& item : value) RepointFields(*member.shape, item, from, to);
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
  for (const Json& style : json::Items(json::At(note, field::kText, field::kTags))) {
    for (const RecordTypeNames& names : kRecordTypes) {
      const std::string& value = json::Text(json::At(style, field::kValue));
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
    return json::At(style, field::kValue) == LinkTo(from.type, from.handle);
  };
  auto& styles = record[field::kText][field::kTags].get_ref<Json::array_t&>();
  if (to.empty()) std::erase_if(styles, links);
  for (Json& style : styles) {
    if (links(style)) style[field::kValue] = LinkTo(from.type, to);
  }
}

std::vector<std::string> HandlesIn(const Json& list) {
  std::vector<std::string> handles;
  for (const Json& item : json::Items(list))
    handles.push_back(json::Text(item.is_object() ? json::At(item, field::kRef) : item));
  return handles;
}

std::vector<std::string> ParentsIn(const Json& family) {
  std::vector<std::string> parents = {json::Text(json::At(family, field::kFatherHandle)),
                                      json::Text(json::At(family, field::kMotherHandle))};
  std::erase(parents, "");
  return parents;
}

}  // namespace gramps_mcp::model
