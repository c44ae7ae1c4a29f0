#pragma once

#include <string>
#include <vector>

#include "tree-service/notebook/notebook.h"
#include "tree-service/notebook/titles.h"

namespace gramps_mcp::tree_service {

inline constexpr int kMaxPagesPerAuthor = 10'000;

// The research pages and bookmarks of one tree, as one person may use them: their own, and the
// pages that others have shared. What is not theirs to see is NOT_FOUND. `notebook` must outlive
// this object.
class Pages {
 public:
  struct Draft {
    std::string project;
    std::string title;
    std::string text;
    std::vector<std::string> linked_titles;
    std::vector<v1::TreeLink> linked_records;
  };
  struct Added {
    v1::ResearchPage page;
    std::vector<std::string>
        empty_pages;  // The titles of the pages that were created for its links.
  };

  Pages(const Notebook& notebook, std::string user) : notebook_(notebook), user_(std::move(user)) {}

  absl::StatusOr<std::vector<NotebookItem>> OwnProjects() const;
  absl::StatusOr<std::vector<NotebookItem>> OwnPages() const;
  absl::StatusOr<std::vector<NotebookItem>> ReadablePages() const;
  absl::StatusOr<std::vector<NotebookItem>> LinkingTo(const v1::TreeLink& record) const;
  absl::StatusOr<std::vector<NotebookItem>> WithIdOrTitle(const std::string& name) const;
  // These two look in the project of `page`.
  absl::StatusOr<std::vector<NotebookItem>> Titled(const std::vector<std::string>& titles,
                                                   const v1::ResearchPage& page) const;
  absl::StatusOr<std::vector<NotebookItem>> LinkingTo(const v1::ResearchPage& page) const;
  absl::StatusOr<NotebookItem> OwnPage(const std::string& id) const;

  // Never changes a page that has text: a title that is taken gets a number. Sending the same page
  // again returns the first.
  absl::StatusOr<Added> Add(const Draft& draft, const v1::Rights& rights) const;

  absl::StatusOr<std::vector<NotebookItem>> Bookmarks() const;
  // Another note makes another bookmark, so none is ever overwritten.
  absl::Status AddBookmark(const v1::Bookmark& bookmark, const v1::Rights& rights) const;
  absl::Status RemoveBookmark(const std::string& name) const;

  // Only the author of a page or a project can change it.
  absl::Status Share(const std::string& id, bool shared) const;
  absl::Status Delete(const std::string& id) const;
  absl::Status Archive(const std::string& project, bool archived) const;

 private:
  std::vector<NotebookItem> Readable(std::vector<NotebookItem> pages) const;
  std::string ProjectName(std::string_view title) const;
  std::string TitleIndex(std::string_view project, std::string_view title) const;
  absl::StatusOr<std::string> OpenProject(const std::string& title, const v1::Rights& rights,
                                          Notebook::Edit& edit) const;
  absl::StatusOr<std::optional<NotebookItem>> FindByTitle(std::string_view project,
                                                          std::string_view title) const;
  NotebookItem ItemFor(const v1::ResearchPage& page, const v1::Rights& rights) const;

  const Notebook& notebook_;
  const std::string user_;
};

}  // namespace gramps_mcp::tree_service
