#include "tree-service/notebook/pages.h"

#include "absl/algorithm/container.h"
#include "common/base/crypto.h"

namespace gramps_mcp::tree_service {
namespace {

constexpr int kMaxBookmarks = 1000;

std::string SharedIndex() { return PathOf("shared"); }

std::string RecordIndex(const v1::TreeLink& record) {
  return PathOf("about", record.class_name(), record.handle());
}

std::string LinkIndex(const v1::ResearchPage& within, std::string_view title) {
  return PathOf("link", within.author(), TitleKey(within.project()), TitleKey(title));
}

// Returns whether any was missing.
bool AddLinkIndexes(NotebookItem& item) {
  const std::set<std::string> present(item.indexes().begin(), item.indexes().end());
  const int count = item.indexes_size();
  for (const std::string& target : LinksIn(item.page().text())) {
    if (std::string index = LinkIndex(item.page(), target); !present.contains(index))
      item.add_indexes(std::move(index));
  }
  return item.indexes_size() > count;
}

absl::Status CompleteLinkIndexes(const Notebook& notebook) {
  ASSIGN_OR_RETURN(const v1::NotebookHead head, notebook.Head());
  if (IsFullyIndexed(head)) return absl::OkStatus();
  return notebook.Write([&](Notebook::Edit& edit) {
    edit.SetFullyIndexed(true);
    return notebook.Scan(PathOf("page"), [&](NotebookItem item) {
      if (AddLinkIndexes(item)) edit.Put(std::move(item));
      return true;
    });
  });
}

}  // namespace

std::string Pages::ProjectName(std::string_view title) const {
  return PathOf("project", user_, TitleKey(title));
}

std::string Pages::TitleIndex(std::string_view project, std::string_view title) const {
  return PathOf("title", user_, TitleKey(project), TitleKey(title));
}

absl::StatusOr<std::vector<NotebookItem>> Pages::OwnProjects() const {
  return notebook_.List(PathOf("project", user_));
}

absl::StatusOr<std::vector<NotebookItem>> Pages::OwnPages() const {
  return notebook_.List(PathOf("page", user_));
}

absl::StatusOr<std::vector<NotebookItem>> Pages::ReadablePages() const {
  ASSIGN_OR_RETURN(std::vector<NotebookItem> pages, OwnPages());
  ASSIGN_OR_RETURN(std::vector<NotebookItem> shared, notebook_.Indexed(SharedIndex()));
  for (NotebookItem& item : shared) {
    if (item.page().author() != user_) pages.push_back(std::move(item));
  }
  return pages;
}

absl::StatusOr<std::vector<NotebookItem>> Pages::LinkingTo(const v1::TreeLink& record) const {
  ASSIGN_OR_RETURN(std::vector<NotebookItem> pages, notebook_.Indexed(RecordIndex(record)));
  return Readable(std::move(pages));
}

std::vector<NotebookItem> Pages::Readable(std::vector<NotebookItem> pages) const {
  std::erase_if(pages, [&](const NotebookItem& item) {
    return item.page().author() != user_ && !item.page().shared();
  });
  return pages;
}

absl::StatusOr<std::vector<NotebookItem>> Pages::WithIdOrTitle(const std::string& name) const {
  ASSIGN_OR_RETURN(const std::vector<NotebookItem> projects, notebook_.List(PathOf("project")));
  std::vector<NotebookItem> pages;
  for (std::set<std::string> authors; const NotebookItem& item : projects) {
    const std::string& author = item.project().author();
    ASSIGN_OR_RETURN(std::optional<NotebookItem> page,
                     Pages(notebook_, author).FindByTitle(item.project().title(), name));
    if (page) pages.push_back(*std::move(page));
    if (!authors.insert(author).second) continue;
    ASSIGN_OR_RETURN(page, notebook_.Get(PathOf("page", author, name)));
    if (page) pages.push_back(*std::move(page));
  }
  return Readable(std::move(pages));
}

absl::StatusOr<std::vector<NotebookItem>> Pages::Titled(const std::vector<std::string>& titles,
                                                        const v1::ResearchPage& page) const {
  const Pages authors(notebook_, page.author());
  std::vector<NotebookItem> pages;
  for (const std::string& title : titles) {
    ASSIGN_OR_RETURN(std::optional<NotebookItem> found, authors.FindByTitle(page.project(), title));
    if (found) pages.push_back(*std::move(found));
  }
  return Readable(std::move(pages));
}

absl::StatusOr<std::vector<NotebookItem>> Pages::LinkingTo(const v1::ResearchPage& page) const {
  const std::string index = LinkIndex(page, page.title());
  // A notebook that cannot be written to is still read whole.
  ASSIGN_OR_RETURN(std::vector<NotebookItem> pages,
                   CompleteLinkIndexes(notebook_).ok()
                       ? notebook_.Indexed(index)
                       : Pages(notebook_, page.author()).OwnPages());
  std::ranges::for_each(pages, AddLinkIndexes);
  std::erase_if(pages,
                [&](const NotebookItem& item) { return !absl::c_contains(item.indexes(), index); });
  return Readable(std::move(pages));
}

absl::StatusOr<NotebookItem> Pages::OwnPage(const std::string& id) const {
  ASSIGN_OR_RETURN(std::optional<NotebookItem> item, notebook_.Get(PathOf("page", user_, id)));
  if (!item) return absl::NotFoundError(absl::StrCat("You have no page ", Quote(id), "."));
  return *std::move(item);
}

absl::StatusOr<std::optional<NotebookItem>> Pages::FindByTitle(std::string_view project,
                                                               std::string_view title) const {
  ASSIGN_OR_RETURN(std::vector<NotebookItem> found, notebook_.Indexed(TitleIndex(project, title)));
  if (found.empty()) return std::nullopt;
  return std::move(found.front());
}

NotebookItem Pages::ItemFor(const v1::ResearchPage& page, const v1::Rights& rights) const {
  NotebookItem item =
      notebook_.NewItem(PathOf("page", user_, page.id()), PathOf("pages", user_), rights);
  *item.mutable_page() = page;
  if (page.shared()) item.add_indexes(SharedIndex());
  item.add_indexes(TitleIndex(page.project(), page.title()));
  for (const v1::TreeLink& record : page.links()) item.add_indexes(RecordIndex(record));
  AddLinkIndexes(item);
  return item;
}

// Creates the project if this user has none of the title. Returns the title as it was first
// written.
absl::StatusOr<std::string> Pages::OpenProject(const std::string& title, const v1::Rights& rights,
                                               Notebook::Edit& edit) const {
  ASSIGN_OR_RETURN(const std::optional<NotebookItem> own, notebook_.Get(ProjectName(title)));
  bool archived = own && own->project().archived();
  if (!own) {
    // The user may mean another author's project, whose shared pages they have seen.
    ASSIGN_OR_RETURN(const std::vector<NotebookItem> shared, notebook_.Indexed(SharedIndex()));
    for (const NotebookItem& item : shared) {
      if (TitleKey(item.page().project()) != TitleKey(title)) continue;
      ASSIGN_OR_RETURN(const std::optional<NotebookItem> theirs,
                       notebook_.Get(Pages(notebook_, item.page().author()).ProjectName(title)));
      archived |= theirs && theirs->project().archived();
    }
  }
  if (archived) {
    return absl::FailedPreconditionError(absl::StrCat(
        "The project ", Quote(title),
        " is archived and takes no new pages. Use another, or reopen it on /account."));
  }
  if (own) return own->project().title();
  NotebookItem item = notebook_.NewItem(ProjectName(title), "projects", rights);
  item.mutable_project()->set_author(user_);
  item.mutable_project()->set_title(title);
  edit.Put(std::move(item));
  return title;
}

absl::StatusOr<Pages::Added> Pages::Add(const Draft& draft, const v1::Rights& rights) const {
  Added added;
  RETURN_IF_ERROR(notebook_.Write([&](Notebook::Edit& edit) -> absl::Status {
    added = {};
    ASSIGN_OR_RETURN(const std::string project, OpenProject(draft.project, rights, edit));
    const auto new_page = [&](const std::string& title) {
      v1::ResearchPage page;
      page.set_id("p-" + RandomHex(5));
      page.set_author(user_);
      page.set_project(project);
      page.set_title(title);
      page.set_create_time_ms(absl::ToUnixMillis(notebook_.Now()));
      return page;
    };
    v1::ResearchPage& page = added.page;
    for (int number = 1; page.id().empty(); ++number) {
      const std::string title =
          number == 1 ? draft.title : absl::StrCat(draft.title, " (", number, ")");
      ASSIGN_OR_RETURN(const std::optional<NotebookItem> taken, FindByTitle(project, title));
      if (taken && taken->page().text() == draft.text) {
        page = taken->page();
        return absl::OkStatus();
      }
      if (taken && !taken->page().text().empty()) continue;
      page = new_page(title);
      if (taken) {
        page.set_id(taken->page().id());
        page.set_shared(taken->page().shared());
      }
    }
    page.set_text(draft.text);
    page.mutable_links()->Assign(draft.linked_records.begin(), draft.linked_records.end());
    edit.Put(ItemFor(page, rights));
    std::set<std::string> written_titles = {TitleKey(page.title())};
    for (const std::string& title : draft.linked_titles) {
      ASSIGN_OR_RETURN(const std::optional<NotebookItem> existing, FindByTitle(project, title));
      if (existing || !written_titles.insert(TitleKey(title)).second) continue;
      // The empty page's title comes from this page's text. It gets the same links, so that the
      // two are hidden from the same readers.
      v1::ResearchPage empty = new_page(title);
      NotebookItem item = ItemFor(empty, rights);
      *item.mutable_page()->mutable_links() = page.links();
      edit.Put(std::move(item));
      added.empty_pages.push_back(title);
    }
    if (edit.CountOf(PathOf("pages", user_)) + std::ssize(written_titles) <= kMaxPagesPerAuthor)
      return absl::OkStatus();
    return absl::ResourceExhaustedError(
        absl::StrCat("One person may keep ", kMaxPagesPerAuthor,
                     " pages in a tree. Delete some on /account. Nothing was stored."));
  }));
  return added;
}

absl::StatusOr<std::vector<NotebookItem>> Pages::Bookmarks() const {
  return notebook_.List(PathOf("bookmark", user_));
}

absl::Status Pages::AddBookmark(const v1::Bookmark& bookmark, const v1::Rights& rights) const {
  NotebookItem item = notebook_.NewItem(
      PathOf("bookmark", user_, bookmark.record().class_name(), bookmark.record().handle(),
             bookmark.page(), Sha256Hex(bookmark.note()).substr(0, 16)),
      PathOf("bookmarks", user_), rights);
  *item.mutable_bookmark() = bookmark;
  return notebook_.Write([&](Notebook::Edit& edit) -> absl::Status {
    ASSIGN_OR_RETURN(const std::optional<NotebookItem> same, notebook_.Get(item.name()));
    edit.Put(item);
    if (same || edit.CountOf(item.group()) < kMaxBookmarks) return absl::OkStatus();
    return absl::ResourceExhaustedError(absl::StrCat(
        "One person may keep ", kMaxBookmarks, " bookmarks in a tree. Remove some on /account."));
  });
}

absl::Status Pages::RemoveBookmark(const std::string& name) const {
  if (!name.starts_with(PathOf("bookmark", user_)))
    return absl::NotFoundError("You have no such bookmark.");
  return notebook_.Write([&](Notebook::Edit& edit) {
    edit.Delete(name);
    return absl::OkStatus();
  });
}

absl::Status Pages::Share(const std::string& id, bool shared) const {
  return notebook_.Write([&](Notebook::Edit& edit) -> absl::Status {
    ASSIGN_OR_RETURN(NotebookItem item, OwnPage(id));
    auto& indexes = *item.mutable_indexes();
    indexes.erase(std::remove(indexes.begin(), indexes.end(), SharedIndex()), indexes.end());
    if (shared) item.add_indexes(SharedIndex());
    item.mutable_page()->set_shared(shared);
    edit.Put(std::move(item));
    return absl::OkStatus();
  });
}

absl::Status Pages::Delete(const std::string& id) const {
  return notebook_.Write([&](Notebook::Edit& edit) -> absl::Status {
    ASSIGN_OR_RETURN(const NotebookItem item, OwnPage(id));
    ASSIGN_OR_RETURN(const std::vector<NotebookItem> all, OwnPages());
    edit.Delete(item.name());
    const std::string& project = item.page().project();
    if (std::ranges::count(all, project,
                           [](const NotebookItem& own) { return own.page().project(); }) == 1)
      edit.Delete(ProjectName(project));
    return absl::OkStatus();
  });
}

absl::Status Pages::Archive(const std::string& project, bool archived) const {
  return notebook_.Write([&](Notebook::Edit& edit) -> absl::Status {
    ASSIGN_OR_RETURN(std::optional<NotebookItem> item, notebook_.Get(ProjectName(project)));
    if (!item)
      return absl::NotFoundError(absl::StrCat("You have no project ", Quote(project), "."));
    item->mutable_project()->set_archived(archived);
    edit.Put(*std::move(item));
    return absl::OkStatus();
  });
}

}  // namespace gramps_mcp::tree_service
