#include "common/base/text.h"
#include "gateway/pages/account_forms.h"

namespace gramps_mcp::gateway {
namespace {

// `what` is a page's id or a project's title, and `label` what people call it.
Html ResearchButton(const v1::AccountPage& page, std::string_view action, std::string_view verb,
                    std::string_view tree, std::string_view what, std::string_view label) {
  return AccountForm(
      page, action,
      Html(R"(<input type="hidden" name="tree" value="$0"><input type="hidden" name="id" value="$1">
<button class="$2" aria-label="$3 $4">$3</button>)",
           tree, what, action == "delete-page" ? "danger" : "", verb, label));
}

Html ShareButton(const v1::AccountPage& page, std::string_view tree, const v1::ResearchPage& own) {
  return ResearchButton(page, own.shared() ? "unshare-page" : "share-page",
                        own.shared() ? "Make private" : "Share", tree, own.id(), own.title());
}

Html PageFacts(const v1::ResearchPage& own) {
  return Html(R"(<p class="quiet">$0 · $1</p>)", TimeOrNever(own.create_time_ms()),
              own.shared() ? "Shared with the tree's members" : "Private");
}

Html ProjectBlock(const v1::AccountPage& page, const v1::AccountPage::Project& entry) {
  const v1::ResearchProject& project = entry.project();
  Html rows;
  for (const v1::ResearchPage& own : entry.pages()) {
    rows += Html(R"(<li><div><a href="$0"><bdi>$1</bdi></a>$2</div>$3</li>)",
                 WithQuery(page.action(), {{"tree", entry.tree()}, {"page", own.id()}}),
                 own.title(), PageFacts(own), ShareButton(page, entry.tree(), own));
  }
  return Html(
      R"(<div class="title"><div><h3><bdi>$0</bdi></h3><p class="quiet"><bdi>$1</bdi>$2</p></div>$3</div><ul class="rows">$4</ul>)",
      project.title(), entry.tree(), project.archived() ? " · Archived: it takes no new pages" : "",
      ResearchButton(page, project.archived() ? "reopen-project" : "archive-project",
                     project.archived() ? "Reopen" : "Archive", entry.tree(), project.title(),
                     project.title()),
      rows);
}

Html BookmarksBlock(const v1::AccountPage& page) {
  Html rows;
  for (const v1::AccountPage::Mark& mark : page.bookmarks()) {
    const v1::Bookmark& bookmark = mark.bookmark();
    const std::string label =
        absl::StrCat(bookmark.record().gramps_id(),
                     bookmark.page() == 0 ? "" : absl::StrCat(", page ", bookmark.page()));
    rows += Html(
        R"(<li><div><strong><bdi>$0</bdi></strong><p class="quiet"><bdi>$1</bdi></p></div>$2</li>)",
        label, JoinPresent({mark.tree(), bookmark.note()}, " · "),
        ResearchButton(page, "remove-bookmark", "Remove", mark.tree(), mark.name(), label));
  }
  return page.bookmarks().empty()
             ? rows
             : Html(R"(<h3>Bookmarks</h3><ul id="bookmarks" class="rows">$0</ul>)", rows);
}

}  // namespace

Html ResearchSection(const v1::AccountPage& page) {
  Html projects;
  for (const v1::AccountPage::Project& project : page.projects())
    projects += ProjectBlock(page, project);
  if (page.projects().empty())
    projects = Html(
        R"(<p class="quiet">No pages yet. Ask your assistant to keep a lead in your notebook.</p>)");
  return Html(R"(<section id="research"><h2>Research notebook</h2>$0$1</section>)", projects,
              BookmarksBlock(page));
}

Html DrawResearchPage(const v1::AccountPage& page) {
  const v1::ResearchPage& own = page.open_page();
  return Document(own.title(), "wide",
                  Html(R"(<p><a href="$0#research">Your account</a> · <bdi>$1</bdi></p>
<div class="title"><div><h1><bdi>$2</bdi></h1>$3</div>$4</div>
<section><pre id="page-text" class="prose">$5</pre></section>
<div class="title"><p class="quiet">Deleting a page cannot be undone.</p>$6</div>)",
                       page.action(), own.project(), own.title(), PageFacts(own),
                       ShareButton(page, page.open_page_tree(), own),
                       own.text().empty() ? "This page is empty: a link made it." : own.text(),
                       ResearchButton(page, "delete-page", "Delete", page.open_page_tree(),
                                      own.id(), own.title())));
}

}  // namespace gramps_mcp::gateway
