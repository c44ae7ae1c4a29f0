#include "auth-service/account_research.h"

#include "absl/algorithm/container.h"
#include "common/notebook/pages.h"

namespace gramps_mcp::auth_service {

absl::Status AccountResearch::CheckTree(const std::string& tree) const {
  return absl::c_contains(trees_, tree) ? absl::OkStatus()
                                        : absl::NotFoundError("You have no notebook in that tree.");
}

absl::Status AccountResearch::AddTo(v1::AccountPage& page) const {
  for (const std::string& tree : trees_) {
    const Notebook notebook(store_, tree);
    const Pages pages(notebook, email_);
    ASSIGN_OR_RETURN(const std::vector<NotebookItem> bookmarks, pages.Bookmarks());
    for (const NotebookItem& item : bookmarks) {
      v1::AccountPage::Mark& mark = *page.add_bookmarks();
      mark.set_tree(tree);
      mark.set_name(item.name());
      *mark.mutable_bookmark() = item.bookmark();
    }
    ASSIGN_OR_RETURN(const std::vector<NotebookItem> projects, pages.OwnProjects());
    if (projects.empty()) continue;
    ASSIGN_OR_RETURN(std::vector<NotebookItem> own, pages.Own());
    std::ranges::sort(own, {},
                      [](const NotebookItem& item) { return item.page().create_time_ms(); });
    for (NotebookItem& item : own) item.mutable_page()->clear_text();
    for (const NotebookItem& project : projects) {
      v1::AccountPage::Project& entry = *page.add_projects();
      entry.set_tree(tree);
      *entry.mutable_project() = project.project();
      for (const NotebookItem& item : own) {
        if (item.page().project() == project.project().title()) *entry.add_pages() = item.page();
      }
    }
  }
  return absl::OkStatus();
}

absl::Status AccountResearch::OpenPage(const WebRequest& request, v1::AccountPage& page) const {
  page.set_open_page_tree(request.Field("tree"));
  RETURN_IF_ERROR(CheckTree(page.open_page_tree()));
  const Notebook notebook(store_, page.open_page_tree());
  ASSIGN_OR_RETURN(const NotebookItem item,
                   Pages(notebook, email_).OwnWithId(request.Field("page")));
  *page.mutable_open_page() = item.page();
  return absl::OkStatus();
}

absl::Status AccountResearch::Act(const WebRequest& request) const {
  RETURN_IF_ERROR(CheckTree(request.Field("tree")));
  const Notebook notebook(store_, request.Field("tree"));
  const Pages pages(notebook, email_);
  const std::string action = request.Field("action"), id = request.Field("id");
  if (action == "share-page" || action == "unshare-page")
    return pages.Share(id, action == "share-page");
  if (action == "archive-project" || action == "reopen-project")
    return pages.Archive(id, action == "archive-project");
  if (action == "remove-bookmark") return pages.RemoveBookmark(id);
  return action == "delete-page" ? pages.Delete(id)
                                 : Invalid("The account page has no action ", Quote(action), ".");
}

}  // namespace gramps_mcp::auth_service
