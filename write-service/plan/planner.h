#pragma once

#include <string>

#include "common/gramps/tree.h"
#include "gramps_mcp/v1/changes.pb.h"
#include "write-service/plan/draft.h"
#include "write-service/plan/operations.h"

namespace gramps_mcp::write_service {

// Works out exactly what a set would write to the tree as it now is, and writes nothing. The same
// set, `seed` and tree give the same plan. INVALID_ARGUMENT says why a set cannot be done; any
// other failure is Gramps' or the connection's.
absl::StatusOr<v1::Plan> MakePlan(gramps::Tree& tree, const ChangeSet& set, const std::string& seed,
                                  const Screen& screen, const Deadline& deadline);

// The same for an undo. `written` is what the journal's set left in the tree.
absl::StatusOr<v1::Plan> MakeUndoPlan(gramps::Tree& tree, const ChangeSet& set,
                                      const v1::Journal& undone, const Changes& written,
                                      const Screen& screen, const Deadline& deadline);

// Equal for two plans only if they would write the same, for the same reasons.
std::string DigestOf(const v1::Plan& plan);

}  // namespace gramps_mcp::write_service
