#include "gateway/http/connection.h"

#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace gramps_mcp::gateway {
namespace {

// A request has this long to arrive, and longer only while it keeps up the minimum rate.
constexpr absl::Duration kTimeToSend = absl::Seconds(3);
constexpr double kMinBytesPerSecond = 100'000;

constexpr absl::Duration kTimeToSendFile = absl::Seconds(60);
constexpr double kMinFileBytesPerSecond = 20'000;

constexpr absl::Duration kTimeToReceive = absl::Seconds(30);
constexpr absl::Duration kLinger = absl::Seconds(1);

}  // namespace

int Connection::MillisecondsUntil(absl::Time deadline) const {
  return static_cast<int>(std::max<int64_t>(0, ToInt64Milliseconds(deadline - clock_.TimeNow())));
}

Connection::~Connection() {
  // Closing with input unread would reset the connection before the client has read our refusal.
  shutdown(socket_, SHUT_WR);
  const absl::Time end = clock_.TimeNow() + kLinger;
  while (clock_.TimeNow() < end && AwaitBytes(end) &&
         recv(socket_, buffer_.data(), buffer_.size(), MSG_DONTWAIT) > 0) {
  }
  close(socket_);
}

bool Connection::AwaitBytes(absl::Time deadline) const {
  std::array<pollfd, 2> watched = {
      {{.fd = socket_, .events = POLLIN}, {.fd = stop_.descriptor(), .events = POLLIN}}};
  return poll(watched.data(), watched.size(), MillisecondsUntil(deadline)) > 0 &&
         watched[0].revents != 0;
}

bool Connection::AwaitRequest(absl::Duration timeout, size_t max_bytes) {
  if (!is_readable() && !AwaitBytes(clock_.TimeNow() + timeout)) return false;
  bytes_allowed_ = max_bytes;
  expects_file_ = false;
  request_deadline_ = clock_.TimeNow() + kTimeToSend;
  return true;
}

void Connection::ExpectFile(size_t max_bytes) {
  bytes_allowed_ = max_bytes;
  expects_file_ = true;
  request_deadline_ = clock_.TimeNow() + kTimeToSendFile;
}

std::string Connection::PeerAddress() const {
  sockaddr_storage storage{};
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  std::array<char, NI_MAXHOST> text{};
  if (getpeername(socket_, address, &size) == 0) {
    getnameinfo(address, size, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST);
  }
  return text.data();
}

bool Connection::wait_readable() const {
  pollfd watched{.fd = socket_, .events = POLLIN};
  return is_readable() || (clock_.TimeNow() < request_deadline_ &&
                           poll(&watched, 1, MillisecondsUntil(request_deadline_)) > 0);
}

ssize_t Connection::read(char* into, size_t size) {
  if (bytes_allowed_ == 0) return -1;
  if (unread_.empty()) {
    if (!Flush()) return -1;  // The client may be waiting for a "100 Continue".
    sender_was_slow_ = !wait_readable();
    if (sender_was_slow_) return -1;
    const ssize_t received = recv(socket_, buffer_.data(), buffer_.size(), MSG_DONTWAIT);
    if (received <= 0) return received;
    unread_ = {buffer_.data(), static_cast<size_t>(received)};
    request_deadline_ +=
        absl::Seconds(static_cast<double>(received) /
                      (expects_file_ ? kMinFileBytesPerSecond : kMinBytesPerSecond));
    // A file's fast start must not let it stall for an hour.
    if (expects_file_)
      request_deadline_ = std::min(request_deadline_, clock_.TimeNow() + kTimeToSendFile);
  }
  const size_t taken = unread_.copy(into, std::min(size, bytes_allowed_));
  unread_.remove_prefix(taken);
  bytes_allowed_ -= taken;
  return static_cast<ssize_t>(taken);
}

ssize_t Connection::write(const char* bytes, size_t size) {
  if (!taken_over_) unsent_.append(bytes, size);
  return static_cast<ssize_t>(size);
}

bool Connection::Flush() { return WriteAll(std::exchange(unsent_, "")); }

bool Connection::WriteAll(std::string_view bytes) {
  const absl::Time deadline = clock_.TimeNow() + kTimeToReceive;
  while (!bytes.empty()) {
    const ssize_t sent = send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    pollfd watched{.fd = socket_, .events = POLLOUT};
    if (sent >= 0) {
      bytes.remove_prefix(sent);
    } else if (errno != EAGAIN || poll(&watched, 1, MillisecondsUntil(deadline)) <= 0) {
      return false;
    }
  }
  return true;
}

}  // namespace gramps_mcp::gateway
