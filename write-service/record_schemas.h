// Tells the model what fields records have, from the backend's own document.
#pragma once

#include <string>

#include "common/base/json.h"
#include "common/model/record_type.h"

namespace gramps_mcp::write_service {

// The full schema of what may be written to a record of this type. Null if the document has none.
Json WritableSchema(const Json& document, model::RecordType type);

struct FieldGuide {
  std::string records;  // "Person{gender, primary_name:Name, …} …"
  std::string parts;    // The same for the objects within records.
};

// Every field by name, in few enough bytes for a tool's definition.
FieldGuide MakeFieldGuide(const Json& document);

}  // namespace gramps_mcp::write_service
