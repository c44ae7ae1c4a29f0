#include "tree-service/toolsets/records/filters.h"

#include "absl/strings/str_replace.h"
#include "common/base/text.h"

namespace gramps_mcp::tree_service::records {
namespace {

std::string PatternOf(const std::string& comparison, const std::string& text) {
  const std::string literal = RE2::QuoteMeta(text);
  if (comparison == "LIKE")
    return absl::StrReplaceAll(literal, {{"\\\\", "\\\\"}, {"\\%", ".*"}, {"_", "."}});
  return absl::StrCat(comparison == "STARTSWITH" ? "" : ".*", literal,
                      comparison == "ENDSWITH" ? "" : ".*");
}

}  // namespace

absl::StatusOr<std::vector<Filter>> Filter::ReadAll(const RecordsType& type, const Json& given) {
  std::vector<Filter> filters(json::Items(given).size());
  for (size_t at = 0; at < filters.size(); ++at) {
    ASSIGN_OR_RETURN(filters[at], Read(type, given[at]));
  }
  return filters;
}

absl::StatusOr<Filter> Filter::Read(const RecordsType& type, const Json& given) {
  Filter filter;
  ASSIGN_OR_RETURN(const Property* property,
                   type.PropertyNamed(json::Text(json::At(given, "property_name"))));
  filter.property_ = *property;
  const std::string& comparison = filter.operator_ = json::Text(json::At(given, "operator"));
  const Json& value = json::At(given, "value");
  const bool on_text = comparison.size() > 2;  // LIKE, CONTAINS, STARTSWITH or ENDSWITH.
  if (on_text) {
    if (property->data_type != "TEXT" || !value.is_string())
      return Invalid(comparison, " needs a TEXT property and a string. ", Quote(property->name),
                     " is ", property->data_type, ".");
    filter.pattern_ =
        std::make_shared<const RE2>("(?is)" + PatternOf(comparison, json::Text(value)), RE2::Quiet);
    if (!filter.pattern_->ok())
      return Invalid("The pattern for ", Quote(property->name), " is too long.");
    return filter;
  }
  if (comparison == "IN" && !value.is_array())
    return Invalid("IN needs a list of values for ", Quote(property->name), ".");
  for (const Json& one : comparison == "IN" ? value : Json::array({value})) {
    ASSIGN_OR_RETURN(const Json read, one.is_null() ? one : property->Read(one));
    filter.values_.push_back(property->Comparable(read));
  }
  return filter;
}

bool Filter::Matches(const Json& properties) const {
  const Json& stored = json::At(properties, property_.name);
  if (pattern_) return stored.is_string() && RE2::FullMatch(json::Text(stored), *pattern_);
  const Json value = property_.Comparable(stored);
  if (operator_ == "==" || operator_ == "IN") return json::Holds(values_, value);
  const Json& bound = values_.front();
  if (operator_ == "!=") return value != bound;
  if (value.is_null() || bound.is_null()) return false;
  if (value == bound) return operator_.ends_with('=');
  return (value < bound) == operator_.starts_with('<');
}

const Json* Filter::IndexedValues() const {
  const bool equality = operator_ == "==" || operator_ == "IN";
  return property_.indexed && equality && !json::Holds(values_, nullptr) ? &values_ : nullptr;
}

}  // namespace gramps_mcp::tree_service::records
