#include "common/http/client.h"

#include <curl/curl.h>

#include <fstream>
#include <sstream>

#include "absl/cleanup/cleanup.h"
#include "absl/log/check.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "common/base/mutex.h"
#include "common/base/version.h"

namespace gramps_mcp::http {
namespace {

constexpr absl::Duration kConnectTimeout = absl::Seconds(10);

// A multi handle, unlike curl_easy_perform, lets us stop a transfer at any moment. It also keeps
// the connection for the next request.
struct Transfer {
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi{curl_multi_init(),
                                                              curl_multi_cleanup};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy{curl_easy_init(), curl_easy_cleanup};
};

using CurlList = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

CurlList MakeCurlList(const std::vector<std::string>& lines) {
  curl_slist* list = nullptr;
  for (const std::string& line : lines) list = curl_slist_append(list, line.c_str());
  return {list, curl_slist_free_all};
}

struct BoundedBody {
  std::string& text;
  size_t limit;
  bool too_large = false;
};

size_t AppendToBody(const char* data, size_t /*size*/, size_t bytes, void* destination) {
  auto& body = *static_cast<BoundedBody*>(destination);
  body.too_large = body.text.size() + bytes > body.limit;
  if (body.too_large) return CURL_WRITEFUNC_ERROR;
  body.text.append(data, bytes);
  return bytes;
}

struct BodyCursor {
  const StreamedBody* body;
  int64_t next_offset = 0;
  std::string piece;
  size_t sent = 0;  // Of `piece`.
  absl::Status failure;
};

size_t ReadFromBody(char* into, size_t /*size*/, size_t bytes, void* source) {
  auto& cursor = *static_cast<BodyCursor*>(source);
  if (cursor.sent == cursor.piece.size() && cursor.next_offset < cursor.body->size) {
    absl::StatusOr<std::string> piece = cursor.body->read(cursor.next_offset);
    cursor.failure = piece.status();
    if (!piece.ok()) return CURL_READFUNC_ABORT;
    cursor.piece = *std::move(piece);
    cursor.sent = 0;
    cursor.next_offset += std::ssize(cursor.piece);
  }
  const size_t copied = cursor.piece.copy(into, bytes, cursor.sent);
  cursor.sent += copied;
  return copied;
}

CURLcode Perform(Transfer& transfer, const Deadline& deadline) {
  CURLM* multi = transfer.multi.get();
  curl_multi_add_handle(multi, transfer.easy.get());
  const absl::Cleanup remove = [&] { curl_multi_remove_handle(multi, transfer.easy.get()); };
  const std::stop_callback wake(deadline.stop_token(), [multi] { curl_multi_wakeup(multi); });
  // Checking first means that nothing is sent after the deadline, which commits rely on.
  for (int running = 1; deadline.now() < deadline.time();) {
    if (deadline.cancelled()) return CURLE_ABORTED_BY_CALLBACK;
    curl_multi_perform(multi, &running);
    if (running == 0) {
      const CURLMsg* done = curl_multi_info_read(multi, &running);
      return done == nullptr ? CURLE_FAILED_INIT : done->data.result;
    }
    const absl::Duration at_most =
        std::clamp(deadline.remaining(), absl::Milliseconds(1), absl::Minutes(1));
    curl_multi_poll(multi, nullptr, 0, static_cast<int>(ToInt64Milliseconds(at_most)), nullptr);
  }
  return CURLE_OPERATION_TIMEDOUT;
}

absl::Status Failure(CURL* easy, CURLcode code) {
  const std::string cause = curl_easy_strerror(code);
  if (code == CURLE_ABORTED_BY_CALLBACK) return absl::CancelledError(cause);
  if (code == CURLE_PEER_FAILED_VERIFICATION)
    return absl::UnauthenticatedError(
        "its certificate is not trusted, has expired or is for another name");
  long bytes_sent = 0;
  curl_easy_getinfo(easy, CURLINFO_REQUEST_SIZE, &bytes_sent);
  // Only a repeatable request may first have gone out on a connection that had died.
  if (bytes_sent == 0 || code == CURLE_COULDNT_CONNECT) return absl::UnavailableError(cause);
  return code == CURLE_OPERATION_TIMEDOUT ? absl::DeadlineExceededError(cause)
                                          : absl::UnknownError(cause);
}

std::string TextOf(CURL* easy, CURLINFO what) {
  const char* text = nullptr;
  curl_easy_getinfo(easy, what, &text);
  return text == nullptr ? "" : text;
}

class CurlClient final : public HttpClient {
 public:
  CurlClient(std::string ca_file, std::string_view certificates) : ca_file_(std::move(ca_file)) {
    if (certificates.empty()) return;
    std::ostringstream usual;
    usual << std::ifstream(ca_file_).rdbuf();
    trusted_ = absl::StrCat(usual.view(), "\n", certificates);
  }

  absl::StatusOr<HttpReply> Send(const HttpRequest& request, const Deadline& deadline) override {
    Transfer transfer = Borrow();
    absl::StatusOr<HttpReply> reply = Exchange(transfer, request, deadline);
    curl_easy_reset(transfer.easy.get());
    const MutexLock lock(mutex_);
    idle_.push_back(std::move(transfer));
    return reply;
  }

 private:
  Transfer Borrow() {
    const MutexLock lock(mutex_);
    if (idle_.empty()) return {};
    Transfer transfer = std::move(idle_.back());
    idle_.pop_back();
    return transfer;
  }

  absl::StatusOr<HttpReply> Exchange(Transfer& transfer, const HttpRequest& request,
                                     const Deadline& deadline) const {
    CURL* easy = transfer.easy.get();
    std::vector<std::string> header_lines = request.headers;
    header_lines.emplace_back("Expect:");
    const CurlList headers = MakeCurlList(header_lines);
    const bool ipv6 = absl::StrContains(request.address, ':');
    const CurlList route =
        MakeCurlList({absl::StrCat(ipv6 ? "::[" : "::", request.address, ipv6 ? "]:" : ":")});
    if (!request.address.empty()) {
      curl_easy_setopt(easy, CURLOPT_CONNECT_TO, route.get());
      curl_easy_setopt(easy, CURLOPT_PROXY, "");
    }
    BodyCursor cursor{request.file ? &*request.file : nullptr};
    if (request.file) {
      curl_easy_setopt(easy, CURLOPT_UPLOAD, 1L);
      curl_easy_setopt(easy, CURLOPT_INFILESIZE_LARGE, curl_off_t{request.file->size});
      curl_easy_setopt(easy, CURLOPT_READFUNCTION, ReadFromBody);
      curl_easy_setopt(easy, CURLOPT_READDATA, &cursor);
    } else if (request.method == "POST" || request.method == "PUT") {
      curl_easy_setopt(easy, CURLOPT_POSTFIELDS, request.body.c_str());
    }
    HttpReply reply;
    BoundedBody body{reply.body, request.max_reply_bytes};
    curl_easy_setopt(easy, CURLOPT_URL, request.url.c_str());
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, request.method.c_str());
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers.get());
    curl_easy_setopt(easy, CURLOPT_USERAGENT, absl::StrCat("gramps-mcp/", Version()).c_str());
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_FOLLOWLOCATION, request.follows_redirects ? 1L : 0L);
    curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, "gzip");
    curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS, ToInt64Milliseconds(kConnectTimeout));
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, AppendToBody);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, &body);
    // libcurl silently resends a request when a reused connection dies.
    curl_easy_setopt(easy, CURLOPT_FRESH_CONNECT, request.repeatable ? 0L : 1L);
    curl_easy_setopt(easy, CURLOPT_FORBID_REUSE, request.repeatable ? 0L : 1L);
    if (!ca_file_.empty()) curl_easy_setopt(easy, CURLOPT_CAINFO, ca_file_.c_str());
    curl_blob trusted{const_cast<char*>(trusted_.data()), trusted_.size(), CURL_BLOB_NOCOPY};
    if (!trusted_.empty()) curl_easy_setopt(easy, CURLOPT_CAINFO_BLOB, &trusted);

    const CURLcode code = Perform(transfer, deadline);
    if (!cursor.failure.ok()) return absl::UnknownError(cursor.failure.message());
    if (body.too_large) return absl::ResourceExhaustedError("The reply is too large");
    if (code != CURLE_OK) return Failure(easy, code);
    long status = 0;
    curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);
    reply.status = static_cast<int>(status);
    reply.redirect = TextOf(easy, CURLINFO_REDIRECT_URL);
    reply.peer = TextOf(easy, CURLINFO_PRIMARY_IP);
    for (curl_header* header = nullptr;
         (header = curl_easy_nextheader(easy, CURLH_HEADER, -1, header)) != nullptr;) {
      reply.headers.emplace(absl::AsciiStrToLower(header->name), header->value);
    }
    return reply;
  }

  const std::string ca_file_;
  std::string trusted_;  // If not empty, it takes the place of the file.
  Mutex mutex_;
  std::vector<Transfer> idle_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

std::string HttpReply::Header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

std::unique_ptr<HttpClient> MakeHttpClient(std::string ca_file, std::string_view certificates) {
  static const CURLcode kInitialised = curl_global_init(CURL_GLOBAL_DEFAULT);
  CHECK_EQ(kInitialised, CURLE_OK);
  return std::make_unique<CurlClient>(std::move(ca_file), certificates);
}

}  // namespace gramps_mcp::http
