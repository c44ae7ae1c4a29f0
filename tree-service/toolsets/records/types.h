// The types of objects and relations, and the values that their properties may hold.
#pragma once

#include <string>
#include <vector>

#include "common/base/json.h"

namespace gramps_mcp::tree_service::records {

inline constexpr std::array<std::string_view, 8> kDataTypes = {
    "TEXT", "INTEGER", "FLOAT", "BOOLEAN", "DATETIME", "BLOB", "JSON", "UUID"};
inline constexpr int kMaxProperties = 100;

enum class InstanceKind { kObject, kRelation };

constexpr std::string_view NounOf(InstanceKind kind) {
  return kind == InstanceKind::kObject ? "object" : "relation";
}

struct Property {
  // `value` as it is stored. INVALID_ARGUMENT, naming the property, if it is of another type.
  absl::StatusOr<Json> Read(const Json& value) const;

  // A stored value in a form that compares by meaning: one instant in two time zones is equal.
  Json Comparable(const Json& value) const;

  std::string name;
  std::string data_type;
  bool required = false;
  bool unique = false;
  bool indexed = false;  // True of every unique property.
};

struct RecordsType {
  // Fills in the defaults of a definition that fits the tools' schema.
  static absl::StatusOr<RecordsType> Define(InstanceKind kind, const Json& given);

  // Reads what `Define` made.
  RecordsType(InstanceKind kind, Json definition);

  // INVALID_ARGUMENT, listing the others, if it has none of this name.
  absl::StatusOr<const Property*> PropertyNamed(const std::string& property) const;

  // `stored` with each of `given` set, or with null cleared.
  absl::StatusOr<Json> Updated(Json stored, const Json& given) const;

  // The names of the types allowed at a relation's source, or at its target.
  const Json& Ends(bool source) const;

  InstanceKind kind;
  Json definition;
  std::string name;
  std::vector<Property> properties;
  bool of_tree = false;  // Whether it shows the tree's own records, read-only.
};

// In lower case. Nothing if `text` is no UUID.
std::optional<std::string> AsUuid(std::string_view text);

// Nothing unless `text` is an ISO 8601 date or time. One without a zone counts as UTC.
std::optional<absl::Time> AsTime(const std::string& text);

}  // namespace gramps_mcp::tree_service::records
