// The changes to typed records. Each is checked and written as one.
#pragma once

#include "tree-service/toolsets/records/graph.h"

namespace gramps_mcp::tree_service::records {

inline constexpr int kMaxTypes = 200;

// Defining the same again changes nothing.
absl::Status CreateType(NotebookContext& context, InstanceKind kind, const Json& definition);
absl::Status DeleteType(NotebookContext& context, InstanceKind kind, const std::string& name);

// `new_id` is for an instance that names none. Each returns the instance as it is stored.
absl::StatusOr<Json> UpsertObject(NotebookContext& context, const Json& given,
                                  const std::string& new_id);
absl::StatusOr<Json> AddRelation(NotebookContext& context, const Json& given,
                                 const std::string& new_id);

// False if there was none.
absl::StatusOr<bool> DeleteObject(NotebookContext& context, const std::string& type,
                                  const std::string& id);
absl::StatusOr<bool> DeleteRelation(NotebookContext& context, const std::string& type,
                                    const std::string& from, const std::string& to);

}  // namespace gramps_mcp::tree_service::records
