#include "write-service/plan/mentions.h"

#include "common/model/shape.h"

namespace gramps_mcp::write_service {
namespace {

using Rewrite = std::function<std::string(const Mention&)>;

bool RewriteObject(const model::Shape& shape, Json& object, std::string_view outer,
                   const Rewrite& rewrite);

// Each returns false if what it was given has lost its reason to be there.
bool RewriteItem(const model::Field& field, Json& item, std::string_view outer,
                 const Rewrite& rewrite) {
  const std::string_view name = field.name == "ref" ? outer : field.name;
  if (field.kind == model::Field::Kind::kObject)
    return RewriteObject(*field.shape, item, name, rewrite);
  Json& text = item.contains("ref") ? item["ref"] : item;
  if (field.kind != model::Field::Kind::kReference || json::Text(text).empty()) return true;
  text = rewrite({field.target, json::Text(text), name});
  return !json::Text(text).empty();
}

bool RewriteObject(const model::Shape& shape, Json& object, std::string_view outer,
                   const Rewrite& rewrite) {
  if (object.is_string() && !shape.main.empty())
    return RewriteItem(*shape.Find(shape.main), object, outer, rewrite);
  for (const model::Field& field : shape.fields) {
    if (!object.contains(field.name)) continue;
    Json& value = object[field.name];
    if (value.is_array()) {
      Json kept = Json::array();
      for (Json& item : value) {
        if (RewriteItem(field, item, outer, rewrite)) kept.push_back(std::move(item));
      }
      value = std::move(kept);
    } else if (!RewriteItem(field, value, outer, rewrite)) {
      if (field.name == "ref") return false;
      object.erase(field.name);
    }
  }
  return true;
}

}  // namespace

void RewriteMentions(Operation& operation, const Rewrite& rewrite) {
  for (Json* fields : {&operation.fields, &operation.add, &operation.remove}) {
    RewriteObject(model::ShapeOf(operation.type), *fields, "", rewrite);
  }
}

std::vector<Mention> MentionsIn(Operation operation) {
  std::vector<Mention> mentions;
  RewriteMentions(operation,
                  [&](const Mention& mention) { return mentions.emplace_back(mention).text; });
  return mentions;
}

}  // namespace gramps_mcp::write_service
