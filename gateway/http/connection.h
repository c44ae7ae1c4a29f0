#pragma once

#include <array>
#include <string_view>

#include "common/base/clock.h"
#include "common/port/sockets.h"
#include "httplib_declarations.h"

namespace gramps_mcp::gateway {

// One client's socket. Unlike cpp-httplib's own, it sleeps while idle, and gives each request a
// budget of bytes and of time.
class Connection final : public httplib::Stream {
 public:
  // Owns `socket`. Waiting for a request ends when `stop` is signalled. Both references must
  // outlive this object.
  Connection(int socket, const port::WakeEvent& stop, Clock& clock)
      : socket_(socket), stop_(stop), clock_(clock) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() override;

  // Waits for a request's first byte and starts its budget. False if none will come.
  bool AwaitRequest(absl::Duration timeout, size_t max_bytes);

  // Lowers what is left of this request's budget.
  void AllowAtMost(size_t bytes) { bytes_allowed_ = std::min(bytes_allowed_, bytes); }

  // Gives this request the budget of a file, which may come slowly from a phone.
  void ExpectFile(size_t max_bytes);
  bool expects_file() const { return expects_file_; }
  bool has_used_its_bytes() const { return bytes_allowed_ == 0; }

  // Set while the handler of a file runs, which reads the body itself.
  const httplib::ContentReader* body_reader = nullptr;

  std::string PeerAddress() const;
  bool sender_was_slow() const { return sender_was_slow_; }
  bool PeerIsGone() const { return port::PeerHasHungUp(socket_); }

  // Lets a handler write its own response, after which the connection ends.
  void TakeOver() { taken_over_ = true; }
  bool taken_over() const { return taken_over_; }
  bool WriteAll(std::string_view bytes);

  // Sends what `write` has collected, so that a head and its body take one system call.
  bool Flush();

  bool is_readable() const override { return !unread_.empty(); }
  bool wait_readable() const override;
  bool wait_writable() const override { return true; }
  ssize_t read(char* into, size_t size) override;
  ssize_t write(const char* bytes, size_t size) override;
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  socket_t socket() const override { return socket_; }
  time_t duration() const override { return 0; }

 private:
  int MillisecondsUntil(absl::Time deadline) const;
  bool AwaitBytes(absl::Time deadline) const;

  const int socket_;
  const port::WakeEvent& stop_;
  Clock& clock_;
  std::array<char, 8192> buffer_{};
  std::string_view unread_;
  std::string unsent_;
  size_t bytes_allowed_ = 0;
  absl::Time request_deadline_;
  bool sender_was_slow_ = false;
  bool expects_file_ = false;
  bool taken_over_ = false;
};

}  // namespace gramps_mcp::gateway
