#pragma once

#include <memory>
#include <vector>

#include "re2/re2.h"
#include "tree-service/toolsets/records/types.h"

namespace gramps_mcp::tree_service::records {

inline constexpr std::array<std::string_view, 11> kOperators = {
    "==", "!=", "<", "<=", ">", ">=", "IN", "LIKE", "CONTAINS", "STARTSWITH", "ENDSWITH"};

// A condition on one property. A missing value is null, which only == and != can match.
class Filter {
 public:
  // `given` is a list of {"property_name", "operator", "value"}.
  static absl::StatusOr<std::vector<Filter>> ReadAll(const RecordsType& type, const Json& given);

  bool Matches(const Json& properties) const;

  const Property& property() const { return property_; }

  // The values, as `Property::Comparable`, if an index can find all that match. Otherwise null.
  const Json* IndexedValues() const;

 private:
  static absl::StatusOr<Filter> Read(const RecordsType& type, const Json& given);

  Property property_;
  std::string operator_;
  Json values_ = Json::array();
  std::shared_ptr<const RE2> pattern_;
};

}  // namespace gramps_mcp::tree_service::records
