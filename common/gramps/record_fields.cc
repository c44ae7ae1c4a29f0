#include "common/gramps/record_fields.h"

#include "common/gramps/openapi.h"
#include "common/model/shape.h"

namespace gramps_mcp::gramps {
namespace {

bool IsNewer(const std::string& name) {
  return !model::IsKnownField(name) && !model::IsComputedField(name) &&
         !model::IsInternalField(name);
}

void CollectNewerFields(const Json& schema, std::set<std::string>& names) {
  if (schema.contains("items")) CollectNewerFields(schema["items"], names);
  if (json::At(schema, "properties").contains("dateval")) return;
  for (const auto& [name, property] : json::Members(json::At(schema, "properties"))) {
    if (model::IsComputedField(name)) continue;
    if (IsNewer(name)) names.insert(name);
    CollectNewerFields(property, names);
  }
}

}  // namespace

RecordFields::RecordFields(const Json& document) {
  for (const model::RecordTypeNames& names : model::kRecordTypes) {
    const Json schema = PortableSchema(document, NamedSchema(document, names.class_name));
    CollectNewerFields(schema, newer_);
    std::vector<std::string>& fields = top_level_[names.type];
    for (const model::Field& field : model::ShapeOf(names.type).fields)
      fields.emplace_back(field.name);
    std::ranges::copy_if(json::MemberNames(json::At(schema, "properties")),
                         std::back_inserter(fields), IsNewer);
  }
}

}  // namespace gramps_mcp::gramps
