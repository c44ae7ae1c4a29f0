// A whole plan as one text.
#pragma once

#include <string>
#include <vector>

#include "gramps_mcp/v1/changes.pb.h"

namespace gramps_mcp::write_service {

// The planner's warnings, and then tree-service's.
std::vector<std::string> WarningsOf(const v1::Preview& preview);

// The question for the user, readable as plain text and as Markdown. No text from the tree or from
// the model can start a line or become markup in it.
std::string Summary(const v1::Plan& plan, std::string_view tree_name);

}  // namespace gramps_mcp::write_service
