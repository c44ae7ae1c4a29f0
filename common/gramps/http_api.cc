#include "common/gramps/http_api.h"

#include "absl/strings/numbers.h"
#include "common/base/log.h"
#include "common/base/request_scope.h"
#include "common/base/text.h"
#include "common/http/client.h"

namespace gramps_mcp::gramps {
namespace {

class HttpApi final : public GrampsApi {
 public:
  HttpApi(std::string url, HttpOptions options)
      : url_(std::move(url)),
        options_(std::move(options)),
        client_(http::MakeHttpClient(options_.ca_file)) {}

  absl::StatusOr<GrampsReply> Send(const GrampsRequest& request,
                                   const Deadline& deadline) override {
    absl::StatusOr<GrampsReply> reply = Exchange(request, deadline);
    if (IsLogged(Level::kDebug)) LogExchange(request, reply);
    return reply;
  }

 private:
  std::string UrlOf(const GrampsRequest& request) const {
    return WithQuery(absl::StrCat(url_, "/api", request.path), request.query);
  }

  absl::StatusOr<GrampsReply> Exchange(const GrampsRequest& request,
                                       const Deadline& deadline) const {
    http::HttpRequest outgoing{.method = request.method,
                               .url = UrlOf(request),
                               .body = request.body,
                               .max_reply_bytes = request.max_reply_bytes,
                               .repeatable = request.IsRead()};
    if (!request.bearer.empty()) {
      outgoing.headers.push_back("Authorization: Bearer " + request.bearer);
    }
    if (request.method == "POST" || request.method == "PUT") {
      outgoing.headers.emplace_back("Content-Type: application/json");
    }
    if (const RequestScope* scope = RequestScope::Current()) {
      outgoing.headers.push_back("X-Request-Id: " + scope->id());
      if (!scope->traceparent().empty())
        outgoing.headers.push_back("traceparent: " + scope->traceparent());
    }
    absl::StatusOr<http::HttpReply> answer =
        client_->Send(outgoing, deadline.Within(options_.timeout));
    if (!answer.ok())
      return absl::Status(answer.status().code(), Explain(request, answer.status()));
    GrampsReply reply{.status = answer->status,
                      .content_type = answer->Header("content-type"),
                      .body = std::move(answer->body)};
    if (int64_t total = 0; absl::SimpleAtoi(answer->Header("x-total-count"), &total)) {
      reply.total = total;
    }
    return reply;
  }

  std::string Explain(const GrampsRequest& request, const absl::Status& failure) const {
    switch (failure.code()) {
      case absl::StatusCode::kCancelled:
        return "The call was cancelled, or the server is stopping.";
      case absl::StatusCode::kResourceExhausted:
        return absl::StrCat("Gramps' reply is larger than ", request.max_reply_bytes >> 20,
                            " MB. Ask for it page by page with a smaller pagesize or limit, or "
                            "for fewer fields.");
      case absl::StatusCode::kUnavailable:
        return absl::StrCat("Gramps Web at ", url_, " cannot be reached: ", failure.message(),
                            ". Check that it is running.");
      case absl::StatusCode::kDeadlineExceeded:
        return "Gramps did not answer in time. It may be busy: try again, or ask for less.";
      default:
        return absl::StrCat("The connection to Gramps broke: ", failure.message(),
                            ". It may be restarting.");
    }
  }

  void LogExchange(const GrampsRequest& request, const absl::StatusOr<GrampsReply>& reply) const {
    const auto shown = [&](const std::string& body) {
      return request.path.starts_with("/token/") ? "(secret)"
                                                 : Shorten(body, options_.logged_body_bytes);
    };
    Log(Level::kDebug, request.method, " ", UrlOf(request), " ", shown(request.body), " -> ",
        reply.ok() ? absl::StrCat(reply->status, " ", shown(reply->body))
                   : std::string(reply.status().message()));
  }

  const std::string url_;
  const HttpOptions options_;
  const std::unique_ptr<http::HttpClient> client_;
};

}  // namespace

std::unique_ptr<GrampsApi> MakeHttpApi(std::string url, HttpOptions options) {
  return std::make_unique<HttpApi>(std::move(url), std::move(options));
}

}  // namespace gramps_mcp::gramps
