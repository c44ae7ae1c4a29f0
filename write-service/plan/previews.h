// What the user is shown of a plan.
#pragma once

#include <string>
#include <vector>

#include "write-service/plan/draft.h"
#include "write-service/plan/operations.h"
#include "write-service/plan/planned.h"

namespace gramps_mcp::write_service {

// The only detail of an update that leaves its record as it is.
inline constexpr std::string_view kNoChange = "no change";

std::vector<v1::Preview> MakePreviews(Draft& draft, const ChangeSet& set,
                                      const std::vector<Planned>& planned);

// For a draft that holds nothing but the reversal.
v1::Preview MakeUndoPreview(Draft& draft, const v1::Journal& undone);

// The planner's warnings, and then tree-service's.
std::vector<std::string> WarningsOf(const v1::Preview& preview);

// The question for the user, readable as plain text and as Markdown. No text from the tree or from
// the model can start a line or become markup in it.
std::string Summary(const v1::Plan& plan, std::string_view tree_name);

}  // namespace gramps_mcp::write_service
