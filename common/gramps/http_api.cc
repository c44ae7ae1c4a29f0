#include "common/gramps/http_api.h"

#include <curl/curl.h>

#include "absl/cleanup/cleanup.h"
#include "absl/log/check.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "common/base/log.h"
#include "common/base/mutex.h"
#include "common/base/text.h"
#include "common/base/version.h"

namespace gramps_mcp {
namespace {

constexpr absl::Duration kConnectTimeout = absl::Seconds(10);

// A multi handle, unlike curl_easy_perform, lets us stop a transfer at any moment. It also keeps
// the connection for the next request.
struct Transfer {
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi{curl_multi_init(),
                                                              curl_multi_cleanup};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy{curl_easy_init(), curl_easy_cleanup};
};

size_t AppendToBody(const char* data, size_t /*size*/, size_t bytes, void* body) {
  auto& text = *static_cast<std::string*>(body);
  if (text.size() + bytes > kMaxReplyBytes) return CURL_WRITEFUNC_ERROR;
  text.append(data, bytes);
  return bytes;
}

std::string Target(const GrampsRequest& request) {
  return absl::StrCat("/api", request.path, request.query.empty() ? "" : "?",
                      absl::StrJoin(request.query, "&", [](std::string* out, const auto& pair) {
                        absl::StrAppend(out, UrlEncode(pair.first), "=", UrlEncode(pair.second));
                      }));
}

std::string ReplyHeader(CURL* easy, const char* name) {
  curl_header* header = nullptr;
  const bool found = curl_easy_header(easy, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK;
  return found ? header->value : "";
}

CURLcode Perform(Transfer& transfer, const Deadline& deadline) {
  CURLM* multi = transfer.multi.get();
  curl_multi_add_handle(multi, transfer.easy.get());
  const absl::Cleanup remove = [&] { curl_multi_remove_handle(multi, transfer.easy.get()); };
  // Checking first means that nothing is sent after the deadline, which commits rely on.
  for (int running = 1; absl::Now() < deadline.time();) {
    if (deadline.cancelled()) return CURLE_ABORTED_BY_CALLBACK;
    curl_multi_perform(multi, &running);
    if (running == 0) {
      const CURLMsg* done = curl_multi_info_read(multi, &running);
      return done == nullptr ? CURLE_FAILED_INIT : done->data.result;
    }
    curl_multi_poll(multi, nullptr, 0,
                    static_cast<int>(ToInt64Milliseconds(Deadline::kPollInterval)), nullptr);
  }
  return CURLE_OPERATION_TIMEDOUT;
}

class HttpApi final : public GrampsApi {
 public:
  HttpApi(std::string url, HttpOptions options)
      : url_(std::move(url)), options_(std::move(options)) {}

  absl::StatusOr<GrampsReply> Send(const GrampsRequest& request,
                                   const Deadline& deadline) override {
    Transfer transfer = Borrow();
    absl::StatusOr<GrampsReply> reply = Exchange(transfer, request, deadline);
    if (IsLogged(Level::kDebug)) LogExchange(request, reply);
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

  absl::StatusOr<GrampsReply> Exchange(Transfer& transfer, const GrampsRequest& request,
                                       const Deadline& deadline) const {
    CURL* easy = transfer.easy.get();
    curl_slist* headers = curl_slist_append(nullptr, "Expect:");
    const absl::Cleanup reset = [&] {
      curl_easy_reset(easy);
      curl_slist_free_all(headers);
    };
    if (!request.bearer.empty()) {
      headers = curl_slist_append(headers, ("Authorization: Bearer " + request.bearer).c_str());
    }
    if (request.method == "POST" || request.method == "PUT") {
      headers = curl_slist_append(headers, "Content-Type: application/json");
      curl_easy_setopt(easy, CURLOPT_POSTFIELDS, request.body.c_str());
    }
    GrampsReply reply;
    curl_easy_setopt(easy, CURLOPT_URL, (url_ + Target(request)).c_str());
    curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, request.method.c_str());
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(easy, CURLOPT_USERAGENT, absl::StrCat("gramps-mcp/", Version()).c_str());
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS, ToInt64Milliseconds(kConnectTimeout));
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, AppendToBody);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, &reply.body);
    // libcurl silently resends a request when a reused connection dies. A write must go once.
    curl_easy_setopt(easy, CURLOPT_FRESH_CONNECT, request.IsRead() ? 0L : 1L);
    curl_easy_setopt(easy, CURLOPT_FORBID_REUSE, request.IsRead() ? 0L : 1L);
    if (!options_.ca_file.empty()) curl_easy_setopt(easy, CURLOPT_CAINFO, options_.ca_file.c_str());

    const CURLcode code = Perform(transfer, deadline.Within(options_.timeout));
    if (code != CURLE_OK) return Failure(easy, code);
    long status = 0;
    curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);
    reply.status = static_cast<int>(status);
    reply.content_type = ReplyHeader(easy, "Content-Type");
    if (int64_t total = 0; absl::SimpleAtoi(ReplyHeader(easy, "X-Total-Count"), &total)) {
      reply.total = total;
    }
    return reply;
  }

  absl::Status Failure(CURL* easy, CURLcode code) const {
    if (code == CURLE_ABORTED_BY_CALLBACK) {
      return absl::CancelledError("The call was cancelled, or the server is stopping.");
    }
    if (code == CURLE_WRITE_ERROR) {
      return absl::ResourceExhaustedError(absl::StrCat(
          "Gramps' reply is larger than ", kMaxReplyBytes >> 20,
          " MB. Ask for it page by page with a smaller pagesize or limit, or for fewer fields."));
    }
    long bytes_sent = 0;
    curl_easy_getinfo(easy, CURLINFO_REQUEST_SIZE, &bytes_sent);
    const std::string cause = curl_easy_strerror(code);
    // A read may first have gone out on a connection that had died. A write never does.
    if (bytes_sent == 0 || code == CURLE_COULDNT_CONNECT) {
      return absl::UnavailableError(absl::StrCat(
          "Gramps Web at ", url_, " cannot be reached: ", cause, ". Check that it is running."));
    }
    if (code == CURLE_OPERATION_TIMEDOUT) {
      return absl::DeadlineExceededError(
          "Gramps did not answer in time. It may be busy: try again, or ask for less.");
    }
    return absl::UnknownError(
        absl::StrCat("The connection to Gramps broke: ", cause, ". It may be restarting."));
  }

  void LogExchange(const GrampsRequest& request, const absl::StatusOr<GrampsReply>& reply) const {
    const auto shown = [&](const std::string& body) {
      return request.path.starts_with("/token/") ? "(secret)"
                                                 : Shorten(body, options_.logged_body_bytes);
    };
    Log(Level::kDebug, request.method, " ", url_, Target(request), " ", shown(request.body), " -> ",
        reply.ok() ? absl::StrCat(reply->status, " ", shown(reply->body))
                   : std::string(reply.status().message()));
  }

  const std::string url_;
  const HttpOptions options_;
  Mutex mutex_;
  std::vector<Transfer> idle_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

std::unique_ptr<GrampsApi> MakeHttpApi(std::string url, HttpOptions options) {
  static const CURLcode kInitialised = curl_global_init(CURL_GLOBAL_DEFAULT);
  CHECK_EQ(kInitialised, CURLE_OK);
  return std::make_unique<HttpApi>(std::move(url), std::move(options));
}

}  // namespace gramps_mcp
