#include "common/gramps/http_api.h"

#include "absl/strings/numbers.h"
#include "common/base/log.h"
#include "common/base/request_scope.h"
#include "common/base/text.h"
#include "common/base/url.h"

namespace gramps_mcp::gramps {
namespace {

class HttpApi final : public GrampsApi {
 public:
  HttpApi(std::string url, HttpOptions options, std::unique_ptr<http::HttpClient> client)
      : url_(std::move(url)), options_(std::move(options)), client_(std::move(client)) {}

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
                               .file = request.file,
                               .max_reply_bytes = request.max_reply_bytes,
                               .repeatable = request.IsRead()};
    if (!request.bearer.empty()) {
      outgoing.headers.push_back("Authorization: Bearer " + request.bearer);
    }
    if (request.method == "POST" || request.method == "PUT") {
      outgoing.headers.push_back("Content-Type: " +
                                 (request.file ? request.file->type : "application/json"));
    }
    if (const RequestScope* scope = RequestScope::Current()) {
      outgoing.headers.push_back("X-Request-Id: " + scope->id());
      if (!scope->traceparent().empty())
        outgoing.headers.push_back("traceparent: " + scope->traceparent());
    }
    const Deadline in_time = deadline.Within(options_.timeout);
    absl::StatusOr<http::HttpReply> answer = client_->Send(outgoing, in_time);
    if (!answer.ok()) return Explained(request, answer.status());
    if (request.IsForFile() && !answer->redirect.empty()) {
      ASSIGN_OR_RETURN(answer, FetchFile(request, std::move(outgoing), *answer, in_time));
    }
    GrampsReply reply{.status = answer->status,
                      .content_type = answer->Header("content-type"),
                      .body = std::move(answer->body),
                      .redirect = answer->redirect.empty() ? "" : OriginOf(answer->redirect)};
    if (int64_t total = 0; absl::SimpleAtoi(answer->Header("x-total-count"), &total)) {
      reply.total = total;
    }
    return reply;
  }

  // With media on S3, Gramps answers with an address that is its own permission.
  absl::StatusOr<http::HttpReply> FetchFile(const GrampsRequest& request,
                                            http::HttpRequest outgoing,
                                            const http::HttpReply& redirect,
                                            const Deadline& deadline) const {
    const std::string kept =
        absl::StrCat("Gramps keeps this file at ", OriginOf(redirect.redirect), ", ");
    outgoing.url = redirect.redirect;
    if (!outgoing.url.starts_with(url_ + "/api/")) outgoing.headers.clear();
    // A Gramps on the internet must not lead us into our own network. Behind a proxy, the peer is
    // that.
    if (http::IsPublicAddress(redirect.peer) ||
        http::PublicAddressOf(ParseUrl(url_).value_or(Url()).authority.host, options_.resolve)
            .ok()) {
      const absl::StatusOr<std::string> address = http::PublicAddressOf(
          ParseUrl(outgoing.url).value_or(Url()).authority.host, options_.resolve);
      if (!address.ok())
        return absl::UnavailableError(absl::StrCat(kept, "but ", address.status().message()));
      outgoing.address = *address;
    }
    absl::StatusOr<http::HttpReply> file = client_->Send(outgoing, deadline);
    if (absl::IsResourceExhausted(file.status()) || absl::IsCancelled(file.status()))
      return Explained(request, file.status());
    if (!file.ok()) {
      return absl::UnavailableError(
          absl::StrCat(kept, "from where this server cannot fetch it: ", file.status().message(),
                       ". Check Gramps Web's AWS_ENDPOINT_URL."));
    }
    if (file->status == 200 || file->status == 404) return file;
    return absl::UnavailableError(absl::StrCat(
        kept, "which answered ", file->status,
        file->redirect.empty()
            ? ". Check Gramps Web's keys for that storage, and its clock."
            : ", a second redirect. Check the region and endpoint that Gramps Web has for it."));
  }

  absl::Status Explained(const GrampsRequest& request, const absl::Status& failure) const {
    switch (failure.code()) {
      case absl::StatusCode::kCancelled:
        return absl::CancelledError("The call was cancelled, or the server is stopping.");
      case absl::StatusCode::kResourceExhausted:
        return absl::ResourceExhaustedError(absl::StrCat(
            "Gramps' reply is larger than ", request.max_reply_bytes >> 20,
            " MB. Ask for it page by page with a smaller pagesize or limit, or for fewer fields."));
      case absl::StatusCode::kUnauthenticated:
        return absl::UnavailableError(
            absl::StrCat("Gramps Web at ", url_, " is not used, since ", failure.message(),
                         ". To trust a certificate of your own, name it in GRAMPS_BACKEND_CA_FILE "
                         "or the tree's own _CA_FILE."));
      case absl::StatusCode::kUnavailable:
        return absl::UnavailableError(absl::StrCat("Gramps Web at ", url_,
                                                   " cannot be reached: ", failure.message(),
                                                   ". Check that it is running."));
      case absl::StatusCode::kDeadlineExceeded:
        return absl::DeadlineExceededError(
            "Gramps did not answer in time. It may be busy: try again, or ask for less.");
      default:
        return absl::UnknownError(absl::StrCat(
            "The connection to Gramps broke: ", failure.message(), ". It may be restarting."));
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

std::unique_ptr<GrampsApi> MakeHttpApi(std::string url, HttpOptions options,
                                       std::unique_ptr<http::HttpClient> client) {
  if (!client) client = http::MakeHttpClient(options.ca_file);
  return std::make_unique<HttpApi>(std::move(url), std::move(options), std::move(client));
}

}  // namespace gramps_mcp::gramps
