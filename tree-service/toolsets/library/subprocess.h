// Files from outside are parsed only in child processes, so that a bad one can end only the child.
#pragma once

#include <string>
#include <vector>

#include "common/base/deadline.h"

namespace gramps_mcp::tree_service::library {

// The path of the first of these programs that is on PATH or in the toolchain, or "".
std::string FindInstalled(std::initializer_list<std::string_view> names);

struct ChildCommand {
  std::string program;  // A path.
  std::vector<std::string> arguments;
  absl::Duration time_limit = absl::Seconds(20);
  size_t max_output_bytes = size_t{32} << 20;
  uint64_t memory_bytes = uint64_t{1} << 30;
  uint64_t file_bytes = uint64_t{16} << 20;  // Fontconfig keeps a cache.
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
