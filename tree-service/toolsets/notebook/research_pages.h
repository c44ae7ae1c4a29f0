#pragma once

#include "common/catalog/paging.h"
#include "tree-service/notebook/context.h"
#include "tree-service/notebook/pages.h"

namespace gramps_mcp::tree_service::notebook {

// The research pages that one caller may see, in the form of the tools' results. For one call.
class ResearchPages {
 public:
  // `reader` and `call` must outlive this object. It waits for the tree to load for `patience`.
  ResearchPages(TreeReader& reader, const catalog::Call& call, const std::string& tree,
                absl::Duration patience = kPatienceWithoutProgress)
      : context_(reader, call, tree, patience), pages_(context_.notebook(), context_.user()) {}

  NotebookContext& context() { return context_; }

  // The caller's pages and the shared ones, including those that a link hides.
  const Pages& stored() const { return pages_; }

  // Oldest first.
  absl::StatusOr<std::vector<v1::ResearchPage>> VisiblePages() {
    return Visible(pages_.ReadablePages());
  }

  // [{"project", "pages", "last_written", "archived"}], the latest first.
  absl::StatusOr<Json> Projects();

  // The title that equals `word`, or else all titles that contain it.
  absl::StatusOr<std::vector<std::string>> ProjectsLike(std::string_view word);

  // The headings of a project's pages, oldest first.
  absl::StatusOr<Json> Outline(
      const std::string& project,
      const catalog::Paging& paging = catalog::Paging::First(kMaxPagesPerAuthor));

  // A page with its text and links. `name` is its id or its title.
  absl::StatusOr<Json> Read(const std::string& name);

  // The headings of the pages that link to a record.
  absl::StatusOr<Json> LinkingTo(const Record& record);

  // A page's id, title, project and date.
  Json Heading(const v1::ResearchPage& page) const;

  // The linked record's current id and title. While the tree cannot be opened, only the id it had.
  Json DescribeLink(const v1::TreeLink& link);

 private:
  absl::StatusOr<std::vector<v1::ResearchPage>> Visible(
      absl::StatusOr<std::vector<NotebookItem>> items);

  NotebookContext context_;
  const Pages pages_;
};

}  // namespace gramps_mcp::tree_service::notebook
