#include "write-service/plan/mentions.h"

#include <span>

#include "common/gramps/shape.h"

namespace gramps_mcp {
namespace {

void CollectMentions(const Shape& shape, const Json& object, std::string_view outer,
                     std::vector<Mention>& mentions) {
  for (const Field& field : shape.fields) {
    const Json& value =
        field.name == shape.main && object.is_string() ? object : At(object, field.name);
    const std::string_view name = field.name == "ref" ? outer : field.name;
    for (const Json& item : value.is_array() ? std::span(Items(value)) : std::span(&value, 1)) {
      if (field.kind == Field::Kind::kObject && !item.is_null()) {
        CollectMentions(*field.shape, item, name, mentions);
      }
      const std::string& text = Text(item.is_object() ? At(item, "ref") : item);
      if (field.kind == Field::Kind::kReference && !text.empty())
        mentions.push_back({field.target, text, name});
    }
  }
}

}  // namespace

std::vector<Mention> MentionsIn(const Operation& operation) {
  std::vector<Mention> mentions;
  CollectMentions(ShapeOf(operation.type), operation.fields, "", mentions);
  CollectMentions(ShapeOf(operation.type), operation.add, "", mentions);
  return mentions;
}

}  // namespace gramps_mcp
