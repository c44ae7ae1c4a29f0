#pragma once

#include "write-service/writer.h"

namespace gramps_mcp::write_service {

// `apply_changes` for clients without the card: returns a question, and writes when the call comes
// again with a yes. Fails only for arguments that break the tool's rules; all else is an outcome.
absl::StatusOr<catalog::ToolResult> ApplyWithQuestion(Writer& writer, const catalog::ToolCall& call,
                                                      const ChangeSetArguments& arguments);

}  // namespace gramps_mcp::write_service
