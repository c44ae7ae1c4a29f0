// Files from outside are parsed only in child processes, so that a bad one can end only the child.
#pragma once

#include <string>
#include <vector>

#include "common/base/deadline.h"

namespace gramps_mcp::tree_service::library {

struct ChildCommand {
  std::string program;  // A path.
  std::vector<std::string> arguments;
  absl::Duration time_limit = absl::Seconds(20);
  size_t max_output_bytes = size_t{32} << 20;
};

struct ChildOutcome {
  bool succeeded = false;
  std::string output;
  std::string errors;  // The end of its standard error.
};

// Runs `command` on `input` with limited time and memory, no environment and none of our files.
// RESOURCE_EXHAUSTED if it takes too long or writes too much. A crash is an outcome that
// did not succeed.
absl::StatusOr<ChildOutcome> RunChild(const ChildCommand& command, std::string_view input,
                                      const Deadline& deadline);

}  // namespace gramps_mcp::tree_service::library
