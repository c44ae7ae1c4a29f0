#pragma once

#include <set>
#include <string>
#include <vector>

#include "common/model/shape.h"
#include "write-service/plan/draft.h"
#include "write-service/plan/resolver.h"

namespace gramps_mcp::write_service {

// Turns the single values that a model writes into those that Gramps stores, refusing what would
// damage a tree. Whatever the record already holds is accepted again, however odd it is.
class ValueReader {
 public:
  // `original` is null for a new record. All references must outlive this object.
  ValueReader(Draft& draft, Resolver& resolver, model::RecordType type, const Json& original,
              std::vector<std::string>& warnings);

  // For any field but an object. `current` is what `value` replaces.
  absl::StatusOr<Json> Read(const model::Field& field, const Json& value, const Json& current);

 private:
  absl::StatusOr<Json> ReadType(const model::Field& field, const Json& value);
  absl::StatusOr<Json> ReadDate(const Json& value, const Json& current);
  absl::StatusOr<Json> ReadReference(const model::Field& field, const Json& value);

  Draft& draft_;
  Resolver& resolver_;
  const Json& original_;
  const std::set<model::RecordKey> original_references_;
  std::vector<std::string>& warnings_;
};

}  // namespace gramps_mcp::write_service
