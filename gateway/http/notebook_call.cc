#include "gateway/http/notebook_call.h"

#include "common/base/log.h"
#include "common/base/rate_limit.h"

namespace gramps_mcp::gateway {
namespace {

v1::VisitResponse NotebookFailure(const absl::Status& failure, const std::string& account_url) {
  v1::VisitResponse response;
  v1::NoticePage& notice = *response.mutable_notice();
  notice.set_text(failure.message());
  notice.set_link(account_url);
  notice.set_link_text("Open your account page");
  if (absl::IsNotFound(failure)) {
    response.set_status(404);
    notice.set_title("Nothing is there");
    return response;
  }
  response.set_status(absl::IsResourceExhausted(failure) ? 429 : 503);
  notice.set_title("Not just now");
  v1::Header& retry = *response.add_headers();
  retry.set_name("Retry-After");
  retry.set_value(RetryAfter(failure));
  if (response.status() == 503) {
    Log(Level::kWarning, "Cannot use a notebook: ", failure.message());
    notice.set_text(
        "Your notebook cannot be reached just now. Try again in a moment; if it lasts, the "
        "server's log says why.");
  }
  return response;
}

absl::Status CallAndFillIn(Services& services, const v1::NotebookCall& call,
                           v1::VisitResponse& response) {
  if (call.has_edit()) return services.EditOwnResearch(call.edit()).status();
  v1::AccountPage& page = *response.mutable_account();
  if (call.has_get_page()) {
    ASSIGN_OR_RETURN(const v1::GetOwnPageResponse found, services.GetOwnPage(call.get_page()));
    *page.mutable_open_page() = found.page();
    page.set_open_page_tree(call.get_page().tree());
  } else if (auto research = services.ListOwnResearch(call.list()); research.ok()) {
    page.mutable_projects()->Swap(research->mutable_projects());
    page.mutable_bookmarks()->Swap(research->mutable_bookmarks());
  } else {
    Log(Level::kWarning, "Cannot list a notebook: ", research.status().message());
    page.set_notebook_unavailable(true);
  }
  return absl::OkStatus();
}

}  // namespace

void MakeNotebookCall(Services& services, v1::VisitResponse& response) {
  if (!response.has_notebook_call()) return;
  const v1::NotebookCall& call = response.notebook_call();
  const absl::Status status = CallAndFillIn(services, call, response);
  if (!status.ok()) response = NotebookFailure(status, call.account_url());
}

}  // namespace gramps_mcp::gateway
