#include "write-service/plan/raw_references.h"

#include "common/model/fields.h"
#include "common/model/shape.h"

namespace gramps_mcp::write_service {
namespace {

using Rewrite = std::function<std::string(const RawReference&)>;

bool RewriteObject(const model::Shape& shape, Json& object, std::string_view outer,
                   const Rewrite& rewrite);

// Both functions return false if the item or object existed only to hold a dropped reference.
// `outer` is the name of the enclosing field.
bool RewriteItem(const model::Field& field, Json& item, std::string_view outer,
                 const Rewrite& rewrite) {
  const std::string_view name = field.name == field::kRef ? outer : field.name;
  if (field.kind == model::Field::Kind::kObject)
    return RewriteObject(*field.shape, item, name, rewrite);
  Json& text = item.contains(field::kRef) ? item[field::kRef] : item;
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
      if (field.name == field::kRef) return false;
      object.erase(field.name);
    }
  }
  return true;
}

}  // namespace

void RewriteRawReferences(Operation& operation, const Rewrite& rewrite) {
  for (Json* fields : {&operation.fields, &operation.add, &operation.remove}) {
    RewriteObject(model::ShapeOf(operation.type), *fields, "", rewrite);
  }
}

std::vector<RawReference> RawReferencesIn(Operation operation) {
  std::vector<RawReference> references;
  RewriteRawReferences(operation, [&](const RawReference& reference) {
    return references.emplace_back(reference).text;
  });
  return references;
}

}  // namespace gramps_mcp::write_service
