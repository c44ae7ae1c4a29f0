#include "common/port/this_process.h"

#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

namespace gramps_mcp::port {
namespace {

sigset_t TerminationSignals() {
  sigset_t signals{};
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  return signals;
}

}  // namespace

std::vector<std::string_view> EnvironmentEntries() {
  std::vector<std::string_view> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  return entries;
}

std::filesystem::path FindProgram(std::string_view name, std::string_view search_path) {
  if (absl::StrContains(name, '/')) return std::filesystem::absolute(name).lexically_normal();
  for (const std::string_view folder : absl::StrSplit(search_path, ':')) {
    std::filesystem::path file = std::filesystem::path(folder) / name;
    if (file.is_absolute() && access(file.c_str(), X_OK) == 0) return file;
  }
  return {};
}

void MakeNewFilesPrivate() { umask(S_IRWXG | S_IRWXO); }

void BlockTerminationSignals() {
  std::signal(SIGPIPE, SIG_IGN);
  const sigset_t signals = TerminationSignals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

void AwaitTermination() {
  const sigset_t signals = TerminationSignals();
  int received = 0;
  sigwait(&signals, &received);
}

void RequestTermination() { kill(getpid(), SIGTERM); }

}  // namespace gramps_mcp::port
