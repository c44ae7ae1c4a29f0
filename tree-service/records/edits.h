// The changes to typed records. Each is checked and written as one.
#pragma once

#include "tree-service/records/graph.h"

namespace gramps_mcp {

inline constexpr int kMaxTypes = 200;

// Defining the same again changes nothing.
absl::Status CreateType(Desk& desk, InstanceKind kind, const Json& definition);
absl::Status DeleteType(Desk& desk, InstanceKind kind, const std::string& name);

// `new_id` is for an instance that names none. Each returns the instance as it is stored.
absl::StatusOr<Json> UpsertObject(Desk& desk, const Json& given, const std::string& new_id);
absl::StatusOr<Json> AddRelation(Desk& desk, const Json& given, const std::string& new_id);

// False if there was none.
absl::StatusOr<bool> DeleteObject(Desk& desk, const std::string& type, const std::string& id);
absl::StatusOr<bool> DeleteRelation(Desk& desk, const std::string& type, const std::string& from,
                                    const std::string& to);

}  // namespace gramps_mcp
