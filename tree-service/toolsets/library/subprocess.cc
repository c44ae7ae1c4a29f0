#include "tree-service/toolsets/library/subprocess.h"

#include "common/port/child_process.h"
#include "common/port/this_process.h"

namespace gramps_mcp::tree_service::library {
namespace {

constexpr std::string_view kProgramsAtBuild =
#include "programs-directory.inc"
    ;
constexpr size_t kErrorBytesKept = 4096;

}  // namespace

std::string FindInstalled(std::initializer_list<std::string_view> names) {
  const char* path = std::getenv("PATH");  // NOLINT(concurrency-mt-unsafe): nothing calls setenv.
  const std::string directories =
      absl::StrCat(path == nullptr ? "/usr/bin:/usr/local/bin" : path, ":", kProgramsAtBuild);
  for (const std::string_view name : names) {
    if (const std::filesystem::path file = port::FindProgram(name, directories); !file.empty())
      return file;
  }
  return "";
}

absl::StatusOr<ChildOutcome> RunChild(const ChildCommand& command, std::string_view input,
                                      const Deadline& deadline) {
  const uint64_t seconds = absl::ToInt64Seconds(command.time_limit);
  const absl::StatusOr<std::unique_ptr<port::ChildProcess>> child =
      port::ChildProcess::Start(command.program, command.arguments, input,
                                {command.memory_bytes, command.file_bytes, seconds + 1});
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
    succeeded = (*child)->Collect(outcome.output, outcome.errors, Deadline::kPollInterval);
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
