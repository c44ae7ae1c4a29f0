#include "common/gramps/record_fields.h"

#include "common/gramps/openapi.h"
#include "common/gramps/shape.h"

namespace gramps_mcp {
namespace {

bool IsNewer(const std::string& name) {
  return !IsKnownField(name) && !IsComputedField(name) && name != "thumb";
}

void CollectNewerFields(const Json& schema, std::set<std::string>& names) {
  if (schema.contains("items")) CollectNewerFields(schema["items"], names);
  if (At(schema, "properties").contains("dateval")) return;
  for (const auto& [name, property] : Members(At(schema, "properties"))) {
    if (IsComputedField(name)) continue;
    if (IsNewer(name)) names.insert(name);
    CollectNewerFields(property, names);
  }
}

}  // namespace

RecordFields::RecordFields(const Json& document) {
  for (const RecordTypeNames& names : kRecordTypes) {
    const Json schema = PortableSchema(document, NamedSchema(document, names.class_name));
    CollectNewerFields(schema, newer_);
    std::vector<std::string>& fields = top_level_[names.type];
    for (const Field& field : ShapeOf(names.type).fields) fields.emplace_back(field.name);
    std::ranges::copy_if(MemberNames(At(schema, "properties")), std::back_inserter(fields),
                         IsNewer);
  }
}

}  // namespace gramps_mcp
