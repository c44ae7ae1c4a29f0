#include "tree-service/toolsets/records/types.h"

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "re2/re2.h"

namespace gramps_mcp::tree_service::records {
namespace {

absl::Status CheckIdentifier(const std::string& name) {
  static const LazyRE2 kIdentifier = {R"(\pL[\pL\pN_]*)"};
  if (Characters(name) <= 64 && RE2::FullMatch(name, *kIdentifier)) return absl::OkStatus();
  return Invalid("The name ", Quote(name),
                 " must start with a letter, and have at most 64 letters, digits and underscores.");
}

bool IsWhole(const Json& number) {
  if (number.is_number_unsigned()) return number.get<uint64_t>() <= INT64_MAX;
  return number.is_number_integer() ||
         (number.is_number_float() && std::abs(number.get<double>()) < 1e15 &&
          std::trunc(number.get<double>()) == number);
}

}  // namespace

std::optional<std::string> AsUuid(std::string_view text) {
  static const LazyRE2 kUuid = {"[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}"};
  return RE2::FullMatch(text, *kUuid) ? std::optional(absl::AsciiStrToLower(text)) : std::nullopt;
}

std::optional<absl::Time> AsTime(const std::string& text) {
  absl::Time time;
  static const LazyRE2 kDay = {R"(\d{4}-\d\d-\d\d(T\S+)?)"};  // Abseil takes more than ISO does.
  if (!RE2::FullMatch(text, *kDay)) return std::nullopt;
  for (const char* format : {"%E4Y-%m-%dT%H:%M:%E*S%Ez", "%E4Y-%m-%dT%H:%M:%E*S", "%E4Y-%m-%d",
                             "%E4Y-%m-%dT%H:%M%Ez", "%E4Y-%m-%dT%H:%M"}) {
    if (absl::ParseTime(format, text, &time, nullptr)) return time;
  }
  return std::nullopt;
}

absl::StatusOr<Json> Property::Read(const Json& value) const {
  std::string bytes;
  std::string_view example;
  if (data_type == "JSON" || (data_type == "TEXT" && value.is_string()) ||
      (data_type == "FLOAT" && value.is_number()) ||
      (data_type == "BOOLEAN" && value.is_boolean())) {
    return value;
  }
  if (data_type == "INTEGER" && IsWhole(value)) return Json(value.get<int64_t>());
  if (data_type == "UUID" && AsUuid(json::Text(value))) return Json(*AsUuid(json::Text(value)));
  if (data_type == "DATETIME") {
    if (AsTime(json::Text(value))) return value;
    example = ", such as 2024-01-15T10:00:00Z or 1850-03-04";
  } else if (data_type == "BLOB") {
    if (value.is_string() && absl::Base64Unescape(json::Text(value), &bytes))
      return Json(absl::Base64Escape(bytes));
    example = ", in Base64";
  }
  return Invalid("The property ", Quote(name), " must be ", data_type, example, ", not ",
                 OneLine(Shorten(Dump(value), 80)), ".");
}

Json Property::Comparable(const Json& value) const {
  // A value that does not fit, as from an edited export, counts as missing.
  if (data_type == "FLOAT")
    return value.is_number() ? Json(value.get<double>() + 0.0) : Json();  // Turns -0 into 0.
  if (data_type != "DATETIME") return value;
  const std::optional<absl::Time> time = AsTime(json::Text(value));
  return time ? Json(absl::ToUnixMicros(*time)) : Json();
}

absl::StatusOr<RecordsType> RecordsType::Define(InstanceKind kind, const Json& given) {
  Json definition = {{"description", nullptr}, {"properties", Json::array()}};
  definition.update(given);
  RETURN_IF_ERROR(CheckIdentifier(json::Text(definition["name"])));
  std::set<std::string> names;
  int primary_keys = 0;
  for (Json& property : definition["properties"]) {
    Json whole = {{"is_primary_key", false},
                  {"is_nullable", true},
                  {"is_indexed", false},
                  {"is_unique", false},
                  {"description", nullptr}};
    whole.update(property);
    property = std::move(whole);
    const std::string& name = json::Text(property["name"]);
    RETURN_IF_ERROR(CheckIdentifier(name));
    if (!names.insert(name).second)
      return Invalid("The property ", Quote(name), " is defined twice.");
    if (property["is_primary_key"] == true && ++primary_keys > 1)
      return Invalid("The property ", Quote(name),
                     " is a second primary key, and there can be only one.");
  }
  return RecordsType(kind, std::move(definition));
}

RecordsType::RecordsType(InstanceKind kind, Json definition)
    : kind(kind),
      definition(std::move(definition)),
      name(json::Text(json::At(this->definition, "name"))) {
  for (const Json& property : json::Items(json::At(this->definition, "properties"))) {
    const auto is = [&](const char* flag) { return json::At(property, flag) == true; };
    const bool unique = is("is_primary_key") || is("is_unique");
    properties.push_back(
        {json::Text(json::At(property, "name")), json::Text(json::At(property, "data_type")),
         is("is_primary_key") || !is("is_nullable"), unique, unique || is("is_indexed")});
  }
}

absl::StatusOr<const Property*> RecordsType::PropertyNamed(const std::string& property) const {
  const auto found = std::ranges::find(properties, property, &Property::name);
  if (found != properties.end()) return &*found;
  std::vector<std::string> names;
  std::ranges::transform(properties, std::back_inserter(names), &Property::name);
  return Invalid(name, " has no property ", Quote(property), ".", DidYouMean(property, names),
                 " It has: ", names.empty() ? "none" : absl::StrJoin(names, ", "), ".");
}

absl::StatusOr<Json> RecordsType::Updated(Json stored, const Json& given) const {
  for (const auto& [key, value] : json::Members(given)) {
    ASSIGN_OR_RETURN(const Property* property, PropertyNamed(key));
    ASSIGN_OR_RETURN(stored[key], value.is_null() ? value : property->Read(value));
  }
  for (const Property& property : properties) {
    if (property.required && json::At(stored, property.name).is_null())
      return Invalid("The property ", Quote(property.name), " of ", name,
                     " is required, and cannot be null.");
  }
  return stored;
}

const Json& RecordsType::Ends(bool source) const {
  return json::At(definition, source ? "source_object_type_names" : "target_object_type_names");
}

}  // namespace gramps_mcp::tree_service::records
