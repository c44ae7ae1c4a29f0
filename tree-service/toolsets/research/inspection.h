// What tree-service tells write-service about a plan.
#pragma once

#include "common/model/type_names.h"
#include "gramps_mcp/v1/inspection.pb.h"
#include "tree-service/privacy/view.h"

namespace gramps_mcp::tree_service::research {

v1::ScreenResponse LookUpVisibility(const View& view, const v1::ScreenRequest& request);

// Checks the dates of the changed records and their closest relatives, and searches the whole view
// for look-alikes of new records.
v1::InspectResponse InspectChanges(const View& view, const model::TypeNames& types,
                                   const v1::InspectRequest& request);

}  // namespace gramps_mcp::tree_service::research
