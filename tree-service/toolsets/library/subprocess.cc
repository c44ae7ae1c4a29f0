#include "tree-service/toolsets/library/subprocess.h"

#include "common/port/child_process.h"

namespace gramps_mcp::tree_service::library {
namespace {

#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
constexpr uint64_t kChildMemoryBytes = UINT64_MAX;  // Sanitizers reserve terabytes.
#else
constexpr uint64_t kChildMemoryBytes = uint64_t{1} << 30;
#endif
constexpr uint64_t kChildFileBytes = uint64_t{16} << 20;  // Fontconfig keeps a cache.
constexpr size_t kErrorBytesKept = 4096;

}  // namespace

absl::StatusOr<ChildOutcome> RunChild(const ChildCommand& command, std::string_view input,
                                      const Deadline& deadline) {
  const uint64_t seconds = absl::ToInt64Seconds(command.time_limit);
  const absl::StatusOr<std::unique_ptr<port::ChildProcess>> child = port::ChildProcess::Start(
      command.program, command.arguments, {kChildMemoryBytes, kChildFileBytes, seconds + 1});
  if (!child.ok()) {
    return absl::UnavailableError(absl::StrCat(
        "The server could not start a process to read it: ", child.status().message(), "."));
  }
  const absl::Time too_late = deadline.now() + command.time_limit;
  ChildOutcome outcome;
  std::optional<bool> succeeded;
  while (!succeeded.has_value()) {
    RETURN_IF_ERROR(deadline.Check());
    if (deadline.now() > too_late) {
      return absl::ResourceExhaustedError(
          absl::StrCat("Reading it took more than ", seconds, " seconds."));
    }
    succeeded = (*child)->Exchange(input, outcome.output, outcome.errors, Deadline::kPollInterval);
    if (outcome.errors.size() > kErrorBytesKept)
      outcome.errors.erase(0, outcome.errors.size() - kErrorBytesKept);
    if (outcome.output.size() > command.max_output_bytes) {
      return absl::ResourceExhaustedError(
          absl::StrCat("It unpacks to more than ", command.max_output_bytes >> 20, " MB."));
    }
  }
  outcome.succeeded = *succeeded;
  return outcome;
}

}  // namespace gramps_mcp::tree_service::library
