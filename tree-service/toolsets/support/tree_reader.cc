#include "tree-service/toolsets/support/tree_reader.h"

namespace gramps_mcp::tree_service {

absl::StatusOr<SharedView> TreeReader::OpenView(const catalog::Call& call, const std::string& tree,
                                                absl::Duration patience) const {
  return views_(tree, PolicyFor(catalog::RightsOn(call.caller, tree)), patience, call.deadline);
}

}  // namespace gramps_mcp::tree_service
