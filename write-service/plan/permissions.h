// A change set needs the rights of its caller and of the tree's Gramps account.
// Both checks fail with PERMISSION_DENIED.
#pragma once

#include "common/gramps/tree.h"
#include "gramps_mcp/v1/catalog.pb.h"
#include "gramps_mcp/v1/changes.pb.h"
#include "write-service/plan/operations.h"

namespace gramps_mcp::write_service {

// Whether a caller with `rights` may ask for every operation of the set.
absl::Status CheckCallerMay(const v1::Rights& rights, const ChangeSet& set);

// Whether the tree's account could write the plan, and could roll it back.
absl::Status CheckAccountMay(const gramps::Account& account, const v1::Plan& plan);

}  // namespace gramps_mcp::write_service
