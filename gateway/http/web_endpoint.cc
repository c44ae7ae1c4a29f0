#include "gateway/http/web_endpoint.h"

#include "absl/strings/str_split.h"
#include "common/base/json.h"
#include "common/catalog/page_paths.h"
#include "gateway/http/notebook_call.h"
#include "gateway/http/page_response.h"
#include "gateway/http/request_origin.h"
#include "gateway/http/review_endpoint.h"

namespace gramps_mcp::gateway {
namespace {

v1::VisitRequest AsVisit(const RouteOptions& options, const std::string& peer,
                         const httplib::Request& request) {
  const std::pair<std::string, std::string> target =
      absl::StrSplit(request.target, absl::MaxSplits('?', 1));
  v1::VisitRequest visit;
  visit.set_method(request.method == "HEAD" ? "GET" : request.method);
  visit.set_path(request.path);
  visit.set_query(target.second);
  if (request.path != catalog::kReviewCallPath) visit.set_body(request.body);
  visit.set_cookies(request.get_header_value("Cookie"));
  visit.set_authorization(request.get_header_value("Authorization"));
  visit.set_peer(peer);
  visit.set_makes_notebook_calls(true);
  visit.set_guarded(options.checks_credentials);
  visit.set_is_local(IsLocal(request, options.is_published));
  visit.set_is_same_origin(IsSameOrigin(request, options.public_url));
  return visit;
}

absl::Status Render(Services& services, const v1::VisitResponse& answer,
                    const httplib::Request& request, httplib::Response& response) {
  response.status = answer.status();
  SetHeaders(answer.headers(), response);
  if (answer.has_account()) return ServeAccount(services, answer, request, response);
  if (answer.has_visitor()) return ServeReview(services, answer.visitor(), request, response);
  if (answer.has_json()) response.set_content(answer.json(), "application/json");
  if (answer.has_consent()) SetPage(DrawPage(answer.consent()), response);
  if (answer.has_key()) SetPage(DrawPage(answer.key()), response);
  if (answer.has_notice()) SetPage(DrawPage(answer.notice()), response);
  return absl::OkStatus();
}

}  // namespace

bool IsPersonalPage(const httplib::Request& request) {
  const std::string first_part = request.path.substr(0, request.path.find('/', 1));
  return first_part == catalog::kAccountPath || first_part == catalog::kReviewPath ||
         first_part == catalog::kUndoPath;
}

void RefuseVisitor(const absl::Status& reason, const httplib::Request& request,
                   httplib::Response& response, bool offers_other_account) {
  v1::VisitResponse answer =
      NoticeOfFailure(reason, "This page", catalog::AsRelative(catalog::kAccountPath));
  response.status = answer.status();
  SetHeaders(answer.headers(), response);
  if (request.path == catalog::kReviewCallPath) {
    return response.set_content(
        Dump({{"error", "refused"}, {"error_description", answer.notice().text()}}),
        "application/json");
  }
  if (offers_other_account) {
    answer.mutable_notice()->set_other_account_link(
        WithQuery(catalog::AsRelative(catalog::ReviewPathOf(request.get_param_value("card"))),
                  {{catalog::kOtherAccountField, "1"}}));
  }
  SetPage(DrawPage(answer.notice()), response);
}

void SetHeaders(const google::protobuf::RepeatedPtrField<v1::Header>& headers,
                httplib::Response& response) {
  for (const v1::Header& header : headers) response.set_header(header.name(), header.value());
}

void ServeWeb(Services& services, const RouteOptions& options, const std::string& peer,
              const httplib::Request& request, httplib::Response& response) {
  absl::StatusOr<v1::VisitResponse> answer = services.Visit(AsVisit(options, peer, request));
  const bool is_unknown = absl::IsNotFound(answer.status());
  if (!answer.ok() && IsPersonalPage(request)) {
    return RefuseVisitor(
        is_unknown ? absl::NotFoundError("There is no page at this address.") : answer.status(),
        request, response);
  }
  if (is_unknown) return Refuse(response, 404, "Nothing is here. MCP is served at /mcp.");
  if (!answer.ok()) return Refuse(response, 503, answer.status().message());
  MakeNotebookCall(services, *answer);

  response.set_header("Cache-Control", "no-store");
  response.set_header("X-Content-Type-Options", "nosniff");
  // With `no-referrer` our own forms would arrive with `Origin: null`.
  response.set_header("Referrer-Policy", "same-origin");
  if (const absl::Status failure = Render(services, *answer, request, response); !failure.ok())
    RefuseVisitor(failure, request, response,
                  absl::IsPermissionDenied(failure) && options.checks_credentials);
}

}  // namespace gramps_mcp::gateway
