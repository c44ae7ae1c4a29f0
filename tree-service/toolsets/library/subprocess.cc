#include "tree-service/toolsets/library/subprocess.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/time/clock.h"

namespace gramps_mcp::tree_service::library {
namespace {

#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
constexpr rlim_t kChildMemoryBytes = RLIM_INFINITY;  // Sanitizers reserve terabytes.
#else
constexpr rlim_t kChildMemoryBytes = rlim_t{1} << 30;
#endif
constexpr rlim_t kChildFileBytes = rlim_t{16} << 20;  // Fontconfig keeps a cache.
constexpr size_t kComplaintBytes = 4096;

absl::Status CannotStart(int error) {
  return absl::UnavailableError(absl::StrCat("The server could not start a process to read it: ",
                                             std::generic_category().message(error), "."));
}

// One of a child's standard streams. Unlike a pipe, a socket can be written to without SIGPIPE.
class ChildStream {
 public:
  ChildStream() { socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends_.data()); }
  ChildStream(const ChildStream&) = delete;
  ChildStream& operator=(const ChildStream&) = delete;
  ~ChildStream() {
    CloseOurs();
    CloseTheirs();
  }

  int ours() const { return ends_[0]; }  // Negative once closed.
  int theirs() const { return ends_[1]; }
  void CloseOurs() { Close(ends_[0]); }
  void CloseTheirs() { Close(ends_[1]); }

  // Neither waits. Each closes our end when the stream is over.
  void Feed(std::string_view& rest) {
    if (ours() < 0) return;
    const ssize_t sent = send(ours(), rest.data(), rest.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent > 0) rest.remove_prefix(sent);
    if (rest.empty() || HasBroken(sent)) CloseOurs();
  }
  void Drain(std::string& text) {
    if (ours() < 0) return;
    std::array<char, 65536> buffer;
    const ssize_t received = recv(ours(), buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (received > 0) text.append(buffer.data(), received);
    if (received == 0 || HasBroken(received)) CloseOurs();
  }

 private:
  static bool HasBroken(ssize_t result) { return result < 0 && errno != EAGAIN && errno != EINTR; }
  static void Close(int& end) {
    if (end >= 0) close(std::exchange(end, -1));
  }

  std::array<int, 2> ends_ = {-1, -1};
};

using ChildStreams = std::array<ChildStream, 3>;  // By their descriptors in the child.

absl::StatusOr<pid_t> Spawn(const ChildCommand& command, ChildStreams& streams) {
  if (std::ranges::any_of(streams, [](const ChildStream& stream) { return stream.ours() < 0; }))
    return CannotStart(EMFILE);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int number = 0; const ChildStream& stream : streams)
    posix_spawn_file_actions_adddup2(&actions, stream.theirs(), number++);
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

  std::vector<std::string> words = command.arguments;
  words.insert(words.begin(), command.program);
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  std::array<char*, 1> no_environment = {};
  pid_t pid = 0;
  const int error = posix_spawn(&pid, command.program.c_str(), &actions, &attributes, argv.data(),
                                no_environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  for (ChildStream& stream : streams) stream.CloseTheirs();
  if (error != 0) return CannotStart(error);
  return pid;
}

// The limit on processor time also ends a child that has outlived us.
absl::Status Confine(pid_t pid, absl::Duration time_limit) {
  const auto seconds = static_cast<rlim_t>(absl::ToInt64Seconds(time_limit) + 1);
  for (const auto& [resource, most] :
       {std::pair(RLIMIT_AS, kChildMemoryBytes), std::pair(RLIMIT_CPU, seconds),
        std::pair(RLIMIT_FSIZE, kChildFileBytes), std::pair(RLIMIT_CORE, rlim_t{0})}) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_cur, most);
    if (prlimit(pid, resource, &limit, nullptr) != 0) return CannotStart(errno);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<ChildOutcome> RunChild(const ChildCommand& command, std::string_view input,
                                      const Deadline& deadline) {
  ChildStreams streams;
  ASSIGN_OR_RETURN(const pid_t pid, Spawn(command, streams));
  absl::Cleanup end_it = [pid] {
    kill(pid, SIGKILL);
    waitpid(pid, nullptr, 0);
  };
  RETURN_IF_ERROR(Confine(pid, command.time_limit));  // Before it has seen a byte.

  const absl::Time too_late = absl::Now() + command.time_limit;
  auto& [in, out, errors] = streams;
  ChildOutcome outcome;
  int status = 0;
  for (bool talking = true; talking || waitpid(pid, &status, WNOHANG) == 0;) {
    RETURN_IF_ERROR(deadline.Check());
    if (absl::Now() > too_late) {
      return absl::ResourceExhaustedError(absl::StrCat(
          "Reading it took more than ", absl::ToInt64Seconds(command.time_limit), " seconds."));
    }
    std::array<pollfd, 3> awaited = {
        {{in.ours(), POLLOUT}, {out.ours(), POLLIN}, {errors.ours(), POLLIN}}};
    const int64_t pause_ms = talking ? absl::ToInt64Milliseconds(Deadline::kPollInterval) : 1;
    poll(awaited.data(), awaited.size(), static_cast<int>(pause_ms));
    in.Feed(input);
    out.Drain(outcome.output);
    errors.Drain(outcome.complaints);
    if (outcome.complaints.size() > kComplaintBytes)
      outcome.complaints.erase(0, outcome.complaints.size() - kComplaintBytes);
    if (outcome.output.size() > command.max_output_bytes) {
      return absl::ResourceExhaustedError(
          absl::StrCat("It unpacks to more than ", command.max_output_bytes >> 20, " MB."));
    }
    talking = out.ours() >= 0 || errors.ours() >= 0;
  }
  std::move(end_it).Cancel();
  outcome.succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0;
  return outcome;
}

}  // namespace gramps_mcp::tree_service::library
