#include "common/gramps/openapi.h"

#include "absl/strings/strip.h"

namespace gramps_mcp::gramps {
namespace {

// Both bound the work for any document, however its schemas refer to each other.
constexpr int kMaxSchemaDepth = 12;
constexpr int kMaxSchemaNodes = 1000;

Json AnyValueSchema() {
  const auto of = [](const char* type) { return Json{{"type", type}}; };
  const Json scalar = {{"anyOf", {of("string"), of("number"), of("boolean")}}};
  return {{"anyOf",
           {of("string"),
            of("number"),
            of("boolean"),
            of("object"),
            {{"type", "array"}, {"items", scalar}}}}};
}

class Inliner {
 public:
  explicit Inliner(const Json& document) : document_(document) {}

  Json Inline(const Json& schema, int depth) {
    if (depth > kMaxSchemaDepth || ++nodes_ > kMaxSchemaNodes) return {{"type", "object"}};
    const std::string name = ReferencedName(schema);
    Json portable = name.empty() ? Copy(schema, depth) : Follow(name, depth);
    if (!json::Text(json::At(schema, "description")).empty())
      portable["description"] = schema["description"];
    return portable;
  }

 private:
  Json Follow(const std::string& name, int depth) {
    if (!open_.insert(name).second) return {{"type", "object"}};
    Json portable = Inline(NamedSchema(document_, name), depth + 1);
    open_.erase(name);
    return portable;
  }

  Json Copy(const Json& schema, int depth) {
    const std::string& type = json::Text(json::At(schema, "type"));
    if (type.empty()) return AnyValueSchema();
    Json portable = {{"type", type}};
    for (const char* keyword : {"enum", "default", "minimum", "maximum", "maxLength", "pattern"}) {
      if (!json::At(schema, keyword).is_null()) portable[keyword] = schema[keyword];
    }
    if (type == "array") {
      portable["items"] = Inline(json::At(schema, "items"), depth + 1);
      // Gramps puts the choices for the items on the array itself.
      if (portable.contains("enum")) portable["items"]["enum"] = portable["enum"];
      portable.erase("enum");
      portable.erase("pattern");
    }
    for (const auto& [key, property] : json::Members(json::At(schema, "properties"))) {
      if (nodes_ > kMaxSchemaNodes) return {{"type", type}};
      if (json::At(property, "readOnly") != true)
        portable["properties"][key] = Inline(property, depth + 1);
    }
    if (!json::Items(json::At(schema, "required")).empty())
      portable["required"] = schema["required"];
    if (json::At(schema, "additionalProperties") == false) portable["additionalProperties"] = false;
    // Gramps lists some choices in an order that differs from one of its processes to the next.
    if (portable.contains("enum")) std::sort(portable["enum"].begin(), portable["enum"].end());
    return portable;
  }

  const Json& document_;
  std::set<std::string> open_;
  int nodes_ = 0;
};

}  // namespace

const Json& NamedSchema(const Json& document, std::string_view name) {
  return json::At(document, "components", "schemas", name);
}

std::string ReferencedName(const Json& schema) {
  const Json::array_t& all_of = json::Items(json::At(schema, "allOf"));
  const Json& reference = json::At(all_of.size() == 1 ? all_of.front() : schema, "$ref");
  return std::string(absl::StripPrefix(json::Text(reference), "#/components/schemas/"));
}

Json PortableSchema(const Json& document, const Json& schema) {
  return Inliner(document).Inline(schema, 0);
}

}  // namespace gramps_mcp::gramps
