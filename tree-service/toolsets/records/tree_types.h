// The tree's own records as objects, and their links as relations.
#pragma once

#include "tree-service/privacy/view.h"
#include "tree-service/toolsets/records/types.h"

namespace gramps_mcp::tree_service::records {

const std::vector<RecordsType>& TreeTypes(InstanceKind kind);

// `record` is of one of those types.
Json TreeProperties(const View& view, const Record& record);

struct TreeRelation {
  std::string_view type;
  const Record* source;
  const Record* target;
  Json properties = Json::object();
};

// Those that start at `record`, or those that end at it.
std::vector<TreeRelation> TreeRelations(const View& view, const Record& record, bool outgoing);

}  // namespace gramps_mcp::tree_service::records
