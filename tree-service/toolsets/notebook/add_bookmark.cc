#include "tree-service/toolsets/notebook/links.h"
#include "tree-service/toolsets/notebook/toolset.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service::notebook {
namespace {

struct AddBookmarkArguments : catalog::Arguments {
  std::string id = Required("id", schema::ShortString("A Gramps id or handle."));
  int page = OrEmpty<int>("page", schema::Between(1, 1'000'000, "The page of a document."));
  std::string note = OrEmpty("note", schema::ShortString("Why.", 1000));
};

absl::StatusOr<Json> AddBookmark(ResearchPages& research, const AddBookmarkArguments& arguments) {
  ASSIGN_OR_RETURN(const View* view, research.context().view());
  ASSIGN_OR_RETURN(const Record* record, view->Find(arguments.id));
  const v1::TreeLink link = LinkTo(*record);
  v1::Bookmark bookmark;
  *bookmark.mutable_record() = link;
  bookmark.set_page(arguments.page);
  bookmark.set_note(arguments.note);
  RETURN_IF_ERROR(research.stored().AddBookmark(bookmark, research.context().rights()));
  Json result = research.DescribeLink(link);
  result.update(
      {{"page", arguments.page == 0 ? Json() : Json(arguments.page)}, {"note", arguments.note}});
  return WithoutBlanks(std::move(result));
}

catalog::Tool AddBookmarkTool(Toolset& toolset) {
  return NotebookTool(
      {.name = "add_bookmark",
       .title = "Add a bookmark",
       .description = "Bookmarks a record, or a page of a document, for this user alone.",
       .effect = catalog::Effect::kAdds,
       .output_schema = schema::Object({{"id", schema::String()}, {"title", schema::String()}})},
      toolset, AddBookmark);
}

const ListedTool kAddBookmark(5, AddBookmarkTool);

}  // namespace
}  // namespace gramps_mcp::tree_service::notebook
