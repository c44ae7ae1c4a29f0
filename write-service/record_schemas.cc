#include "write-service/record_schemas.h"

#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "common/gramps/openapi.h"
#include "common/model/fields.h"
#include "common/model/shape.h"

namespace gramps_mcp::write_service {
namespace {

// Nearly everything has these, so the guide names them once.
constexpr std::string_view kCommonFields[] = {
    field::kHandle,   field::kGrampsId,     field::kPrivate,   field::kTagList,
    field::kNoteList, field::kCitationList, field::kMediaList, field::kAttributeList};

std::string FieldsOf(const Json& document, const std::string& name, std::set<std::string>& parts) {
  std::vector<std::string> fields;
  for (const auto& [field, schema] :
       json::Members(json::At(gramps::NamedSchema(document, name), "properties"))) {
    if (model::IsComputedField(field) || field.ends_with("_ref_index")) continue;
    const bool list = json::At(schema, "type") == "array";
    const std::string part = gramps::ReferencedName(list ? json::At(schema, "items") : schema);
    if (!part.empty() && part != "Date") parts.insert(part);
    if (absl::c_contains(kCommonFields, field)) continue;
    const std::string kind = part == "Date" ? "" : part;
    fields.push_back(list ? absl::StrCat(field, "[", kind, "]")
                          : absl::StrCat(field, kind.empty() ? "" : ":", kind));
  }
  return absl::StrCat(name, "{", absl::StrJoin(fields, ","), "}");
}

}  // namespace

Json WritableSchema(const Json& document, model::RecordType type) {
  const Json& declared = gramps::NamedSchema(document, model::NamesOf(type).class_name);
  if (declared.is_null()) return nullptr;
  Json schema = gramps::PortableSchema(document, declared);
  for (const std::string& field : json::MemberNames(json::At(schema, "properties"))) {
    if (model::IsComputedField(field)) schema["properties"].erase(field);
  }
  return schema;
}

FieldGuide MakeFieldGuide(const Json& document) {
  std::set<std::string> parts;
  std::vector<std::string> records;
  records.reserve(model::kRecordTypes.size());
  for (const model::RecordTypeNames& names : model::kRecordTypes) {
    records.push_back(FieldsOf(document, std::string(names.class_name), parts));
  }
  std::map<std::string, std::string> described;
  while (described.size() < parts.size()) {
    for (const std::string& part : std::set(parts))
      described[part] = FieldsOf(document, part, parts);
  }
  return {.records = absl::StrCat(absl::StrJoin(records, " "), " Most also take ",
                                  absl::StrJoin(kCommonFields, ","), "."),
          .parts = absl::StrJoin(described, " ",
                                 [](std::string* out, const auto& part) { *out += part.second; })};
}

}  // namespace gramps_mcp::write_service
