#pragma once

#include <sys/types.h>

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "common/base/status.h"

namespace gramps_mcp::port {

// A path by which a child can open its input, as a file in which it can seek.
inline constexpr char kChildsInput[] = "/dev/stdin";

// A process with none of our environment and none of our open files. It is killed with this object.
class ChildProcess {
 public:
  struct Limits {
    uint64_t memory_bytes;
    uint64_t file_bytes;
    uint64_t processor_seconds;  // This also ends a child that has outlived us.
  };

  // The limits hold before the program starts. A failure's message is the system's own.
  static absl::StatusOr<std::unique_ptr<ChildProcess>> Start(const std::string& program,
                                                             std::vector<std::string> arguments,
                                                             std::string_view input,
                                                             const Limits& limits);

  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  // Waits at most `patience` for the child, then appends what it has written.
  // Once it has ended, returns whether it succeeded; do not call again then.
  std::optional<bool> Collect(std::string& output, std::string& errors, absl::Duration patience);

 private:
  ChildProcess() = default;

  pid_t pid_ = 0;  // 0 unless it runs.
  // Our ends of its standard output and error. Negative once closed.
  std::array<int, 2> streams_ = {-1, -1};
};

}  // namespace gramps_mcp::port
