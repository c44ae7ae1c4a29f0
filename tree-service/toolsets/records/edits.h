// What the tools that change typed records share.
#pragma once

#include "tree-service/toolsets/records/object_graph.h"

namespace gramps_mcp::tree_service::records {

// Runs `work` as one write of the notebook. Each try gets a new graph, since another writer may
// have changed what the last one read.
absl::Status WriteRecords(NotebookContext& context,
                          const std::function<absl::Status(ObjectGraph&, Notebook::Edit&)>& work);

// INVALID_ARGUMENT for the tree's own types, which are read-only.
absl::StatusOr<RecordsType> WritableType(const ObjectGraph& graph, InstanceKind kind,
                                         const std::string& name);

// The schema of the object or relation that the functions below take as `given`.
Json InstanceSchema(InstanceKind kind);

absl::StatusOr<std::string> GivenIdOr(const Json& given, const std::string& otherwise);

// The item to store as `name`: what is stored there, updated by `given`, with its indexes.
// `instance` supplies the id and a relation's ends. Fails if a constraint of `type` would break.
absl::StatusOr<NotebookItem> UpdatedItem(ObjectGraph& graph, const RecordsType& type,
                                         const std::string& name, v1::RecordsInstance instance,
                                         const Json& given);

}  // namespace gramps_mcp::tree_service::records
