#include "common/port/this_process.h"

#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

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
