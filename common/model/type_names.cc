#include "common/model/type_names.h"

#include "common/model/fields.h"
namespace gramps_mcp::model {

std::optional<std::string> TypeNames::AsSent(std::string_view type_class, const Json& type) const {
  const auto found = by_class_.find(type_class);
  if (found == by_class_.end() || !json::At(type, field::kValue).is_number_integer())
    return std::nullopt;
  const int64_t number = json::Integer(json::At(type, field::kValue));
  const auto& [built_in, custom] = found->second;
  if (number == custom) return json::Text(json::At(type, field::kString));
  return built_in.contains(number) ? std::optional(built_in.at(number).sent) : std::nullopt;
}

std::string TypeNames::NameOf(std::string_view type_class, const Json& type) const {
  const auto& [built_in, custom] = Of(type_class);
  const int64_t number = json::Integer(json::At(type, field::kValue));
  if (number == custom) return json::Text(json::At(type, field::kString));
  return built_in.contains(number) ? built_in.at(number).stable : absl::StrCat("type ", number);
}

}  // namespace gramps_mcp::model
