#include "common/port/child_process.h"

#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"

namespace gramps_mcp::port {
namespace {

absl::Status StartFailure(int error) {
  return absl::UnavailableError(std::generic_category().message(error));
}

void CloseStream(int& stream) {
  if (stream >= 0) close(std::exchange(stream, -1));
}

bool StreamHasBroken(ssize_t result) { return result < 0 && errno != EAGAIN && errno != EINTR; }

// It never waits, and closes the stream when it is over.
void DrainStream(int& stream, std::string& text) {
  if (stream < 0) return;
  std::array<char, 65536> buffer;
  const ssize_t received = recv(stream, buffer.data(), buffer.size(), MSG_DONTWAIT);
  if (received > 0) text.append(buffer.data(), received);
  if (received == 0 || StreamHasBroken(received)) CloseStream(stream);
}

absl::StatusOr<pid_t> SpawnOn(const std::array<int, 3>& streams, std::vector<std::string> words) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int number = 0; const int stream : streams)
    posix_spawn_file_actions_adddup2(&actions, stream, number++);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  posix_spawn_file_actions_addchdir_np(&actions, "/");

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  // Threads would only take cores from the calls that are waiting.
  std::string one_thread = "OMP_THREAD_LIMIT=1";
  std::array<char*, 2> environment = {one_thread.data()};
  pid_t pid = 0;
  const int error = posix_spawn(&pid, words.front().c_str(), &actions, &attributes, argv.data(),
                                environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return StartFailure(error);
  return pid;
}

// posix_spawn cannot set limits, and a program may be at work on its input before prlimit would
// reach it. So a shell sets them and then becomes the program, which it is given as arguments.
std::vector<std::string> ShellWith(const ChildProcess::Limits& limits) {
  const auto ulimit = [](std::string_view option, int resource, uint64_t most, uint64_t unit) {
    rlimit own{};
    getrlimit(resource, &own);
    return absl::StrCat("ulimit ", option, " ", std::min<rlim_t>(own.rlim_cur, most) / unit,
                        " && ");
  };
  return {"/bin/sh", "-c",
          absl::StrCat(ulimit("-v", RLIMIT_AS, limits.memory_bytes, 1024),
                       ulimit("-t", RLIMIT_CPU, limits.processor_seconds, 1),
                       ulimit("-f", RLIMIT_FSIZE, limits.file_bytes, 512),
                       ulimit("-c", RLIMIT_CORE, 0, 512), R"(exec "$0" "$@")")};
}

}  // namespace

absl::StatusOr<std::unique_ptr<ChildProcess>> ChildProcess::Start(
    const std::string& program, std::vector<std::string> arguments, std::string_view input,
    const Limits& limits) {
  auto child = absl::WrapUnique(new ChildProcess());
  std::array<int, 3> its_ends = {-1, -1, -1};
  const absl::Cleanup close_its_ends = [&] { std::ranges::for_each(its_ends, CloseStream); };
  its_ends[0] = memfd_create("input", MFD_CLOEXEC);
  if (pwrite(its_ends[0], input.data(), input.size(), 0) != std::ssize(input))
    return StartFailure(errno);
  for (size_t number = 0; number < child->streams_.size(); ++number) {
    std::array<int, 2> ends = {};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      return StartFailure(EMFILE);
    child->streams_[number] = ends[0];
    its_ends[number + 1] = ends[1];
  }
  std::vector<std::string> words = ShellWith(limits);
  words.push_back(program);
  std::ranges::move(arguments, std::back_inserter(words));
  ASSIGN_OR_RETURN(child->pid_, SpawnOn(its_ends, std::move(words)));
  return child;
}

ChildProcess::~ChildProcess() {
  if (pid_ != 0) {
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
  std::ranges::for_each(streams_, CloseStream);
}

std::optional<bool> ChildProcess::Collect(std::string& output, std::string& errors,
                                          absl::Duration patience) {
  auto& [out, err] = streams_;
  std::array<pollfd, 2> awaited = {{{out, POLLIN}, {err, POLLIN}}};
  // Its exit wakes no poll, and follows closely on the end of its output.
  const int64_t pause_ms = out >= 0 || err >= 0 ? absl::ToInt64Milliseconds(patience) : 1;
  poll(awaited.data(), awaited.size(), static_cast<int>(pause_ms));
  DrainStream(out, output);
  DrainStream(err, errors);
  int status = 0;
  if (out >= 0 || err >= 0 || waitpid(pid_, &status, WNOHANG) == 0) return std::nullopt;
  pid_ = 0;
  return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

}  // namespace gramps_mcp::port
