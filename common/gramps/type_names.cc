#include "common/gramps/type_names.h"

#include "absl/strings/numbers.h"

namespace gramps_mcp {
namespace {

// Each class, and what the routes under /types/ call it.
const std::map<std::string_view, std::string_view>& TypeRoutes() {
  static const std::map<std::string_view, std::string_view> kRoutes = {
      {"AttributeType", "attribute_types"},
      {"ChildRefType", "child_reference_types"},
      {"EventRoleType", "event_role_types"},
      {"EventType", "event_types"},
      {"FamilyRelType", "family_relation_types"},
      {"NameOriginType", "name_origin_types"},
      {"NameType", "name_types"},
      {"NoteType", "note_types"},
      {"PlaceType", "place_types"},
      {"RepositoryType", "repository_types"},
      {"SourceMediaType", "source_media_types"},
      {"SrcAttributeType", "source_attribute_types"},
      {"UrlType", "url_types"}};
  return kRoutes;
}

}  // namespace

absl::StatusOr<TypeNames> TypeNames::Fetch(GrampsApi& api, const Deadline& deadline) {
  TypeNames names;
  for (const auto& [type_class, route] : TypeRoutes()) {
    ASSIGN_OR_RETURN(
        const Json map,
        FetchJson(api, {.path = absl::StrCat("/types/default/", route, "/map")}, deadline));
    for (const auto& [key, name] : Members(map)) {
      if (int64_t number = 0; absl::SimpleAtoi(key, &number)) {
        names.by_class_[type_class][number] = Text(name);
      }
    }
    if (!names.by_class_.contains(type_class)) {
      return absl::UnavailableError(absl::StrCat("Gramps lists no ", route, "."));
    }
  }
  // No route lists these.
  names.by_class_["StyledTextTagType"] = {
      {0, "bold"},     {1, "italic"},        {2, "underline"}, {3, "fontface"},
      {4, "fontsize"}, {5, "fontcolor"},     {6, "highlight"}, {7, "superscript"},
      {8, "link"},     {9, "strikethrough"}, {10, "subscript"}};
  return names;
}

absl::StatusOr<std::vector<std::string>> TypeNames::FetchCustom(GrampsApi& api,
                                                                std::string_view type_class,
                                                                const Deadline& deadline) {
  ASSIGN_OR_RETURN(const Json lists, FetchJson(api, {.path = "/types/custom/"}, deadline));
  std::vector<std::string> names;
  for (const auto& [route, list] : Members(lists)) {
    // Custom attribute types are listed by the kind of record that holds them.
    const bool wanted = type_class == "AttributeType"
                            ? route.ends_with("_attribute_types") && !route.starts_with("source")
                            : route == TypeRoutes().at(type_class);
    if (wanted) std::ranges::transform(Items(list), std::back_inserter(names), Text);
  }
  std::ranges::sort(names);
  return names;
}

const TypeNames::ByNumber& TypeNames::BuiltIn(std::string_view type_class) const {
  return by_class_.at(type_class);
}

std::string TypeNames::NameOf(std::string_view type_class, const Json& type) const {
  const auto name = BuiltIn(type_class).find(Integer(At(type, "value")));
  if (name == BuiltIn(type_class).end()) return absl::StrCat("type ", Dump(At(type, "value")));
  return name->second == "Custom" ? Text(At(type, "string")) : name->second;
}

}  // namespace gramps_mcp
