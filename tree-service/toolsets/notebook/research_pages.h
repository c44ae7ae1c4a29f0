// Research pages and bookmarks as one caller sees them, in the form of the tools' results.
#pragma once

#include "common/catalog/paging.h"
#include "common/notebook/pages.h"
#include "tree-service/notebook/context.h"

namespace gramps_mcp::tree_service {

class ResearchPages {
 public:
  // `context` must outlive this object.
  explicit ResearchPages(NotebookContext& context)
      : context_(context), pages_(context.notebook(), context.user()) {}

  // [{"project", "pages", "last_written", "archived"}], the latest first.
  absl::StatusOr<Json> Projects();
  // The titles that `word` may mean: the one that it is, or else all that hold it.
  absl::StatusOr<std::vector<std::string>> ProjectsLike(std::string_view word);
  absl::StatusOr<Json> Outline(const std::string& project, const catalog::Paging& paging);

  // `name` is a page's id or its title.
  absl::StatusOr<Json> Read(const std::string& name);
  absl::StatusOr<Json> Search(const std::string& query, const catalog::Paging& paging);
  absl::StatusOr<Json> LinkingTo(const Record& record);
  absl::StatusOr<Json> Create(const std::string& project, const std::string& title,
                              const std::string& text);

  absl::StatusOr<Json> Bookmarks();
  absl::StatusOr<Json> AddBookmark(const std::string& id, int page, const std::string& note);

 private:
  absl::StatusOr<std::vector<v1::ResearchPage>> Shown(
      absl::StatusOr<std::vector<NotebookItem>> items);
  absl::StatusOr<const Record*> RecordLinkedAs(const std::string& target);
  Json Heading(const v1::ResearchPage& page) const;
  Json Linked(const v1::TreeLink& link);

  NotebookContext& context_;
  const Pages pages_;
};

}  // namespace gramps_mcp::tree_service
