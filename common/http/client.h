#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/base/deadline.h"

namespace gramps_mcp::http {

// A body that is fetched piece by piece while it is sent.
struct StreamedBody {
  std::string type;
  int64_t size = 0;
  // The piece that begins at an offset: at 0, and then where the last one ended.
  std::function<absl::StatusOr<std::string>(int64_t offset)> read;
};

struct HttpRequest {
  std::string method = "GET";
  std::string url;
  std::vector<std::string> headers;  // "Name: value".
  std::string body;
  std::optional<StreamedBody> file;  // In place of `body`.
  size_t max_reply_bytes = 1 << 20;  // After inflating.
  // Whether it may be sent again if a kept connection turns out to be dead.
  bool repeatable = true;
  // If set, the IP address to connect to, without a proxy, whatever the URL's host resolves to.
  std::string address;
  bool follows_redirects = false;  // Only for an address that the operator chose.
};

struct HttpReply {
  // "" if there is none. `name` is in lower case.
  std::string Header(const std::string& name) const;

  int status = 0;
  std::map<std::string, std::string> headers;
  std::string body;
  std::string redirect;  // The whole URL that a redirect names.
  std::string peer;      // The IP address that answered.
};

// Implementations are safe for concurrent use.
class HttpClient {
 public:
  virtual ~HttpClient() = default;

  // Any answer is a reply, whatever its status. If the request surely never left, fails with
  // UNAUTHENTICATED for an untrusted certificate and otherwise UNAVAILABLE. Later it fails with
  // RESOURCE_EXHAUSTED if the reply is too large, CANCELLED, DEADLINE_EXCEEDED or UNKNOWN.
  // The message is the bare cause. Nothing is sent after the deadline.
  virtual absl::StatusOr<HttpReply> Send(const HttpRequest& request, const Deadline& deadline) = 0;
};

// On libcurl. HTTPS trusts the authorities in `ca_file`, and `certificates`, which are in PEM form.
std::unique_ptr<HttpClient> MakeHttpClient(std::string ca_file, std::string_view certificates = "");

}  // namespace gramps_mcp::http
