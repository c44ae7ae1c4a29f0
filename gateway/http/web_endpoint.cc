#include "gateway/http/web_endpoint.h"

#include "absl/strings/str_split.h"
#include "gateway/http/notebook_call.h"
#include "gateway/pages/pages.h"

namespace gramps_mcp::gateway {
namespace {

void SetPage(const Html& page, httplib::Response& response) {
  // No `form-action`: Chrome would apply it to each redirect on the way back to the client.
  response.set_header(
      "Content-Security-Policy",
      "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; "
      "frame-ancestors 'none'");
  response.set_header("X-Frame-Options", "DENY");
  response.set_content(page.markup(), "text/html; charset=utf-8");
}

}  // namespace

void SetHeaders(const google::protobuf::RepeatedPtrField<v1::Header>& headers,
                httplib::Response& response) {
  for (const v1::Header& header : headers) response.set_header(header.name(), header.value());
}

void ServeWeb(Services& services, const std::string& peer, const httplib::Request& request,
              httplib::Response& response) {
  const std::pair<std::string, std::string> target =
      absl::StrSplit(request.target, absl::MaxSplits('?', 1));
  v1::VisitRequest visit;
  visit.set_method(request.method == "HEAD" ? "GET" : request.method);
  visit.set_path(request.path);
  visit.set_query(target.second);
  visit.set_body(request.body);
  visit.set_cookies(request.get_header_value("Cookie"));
  visit.set_authorization(request.get_header_value("Authorization"));
  visit.set_peer(peer);
  visit.set_makes_notebook_calls(true);
  absl::StatusOr<v1::VisitResponse> answer = services.Visit(visit);
  if (absl::IsNotFound(answer.status())) {
    return Refuse(response, 404, "Nothing is here. MCP is served at /mcp.");
  }
  if (!answer.ok()) return Refuse(response, 503, answer.status().message());
  MakeNotebookCall(services, *answer);

  response.status = answer->status();
  SetHeaders(answer->headers(), response);
  response.set_header("Cache-Control", "no-store");
  response.set_header("X-Content-Type-Options", "nosniff");
  // With `no-referrer` our own forms would arrive with `Origin: null`.
  response.set_header("Referrer-Policy", "same-origin");
  if (answer->has_json()) response.set_content(answer->json(), "application/json");
  if (answer->has_consent()) SetPage(DrawPage(answer->consent()), response);
  if (answer->has_account()) SetPage(DrawPage(answer->account()), response);
  if (answer->has_notice()) SetPage(DrawPage(answer->notice()), response);
}

}  // namespace gramps_mcp::gateway
