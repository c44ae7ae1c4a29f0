#include "tree-service/toolsets/notebook/toolset.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service::notebook {
namespace {

constexpr int kListedPerCall = 100;

struct ListResearchArguments : catalog::Arguments {
  std::optional<std::string> project =
      Optional("project", schema::ShortString("Its title, or a word of it."));
  std::optional<std::string> cursor = Optional("cursor", catalog::Paging::CursorSchema());
};

absl::StatusOr<Json> VisibleBookmarks(ResearchPages& research) {
  ASSIGN_OR_RETURN(const std::vector<NotebookItem> items, research.stored().Bookmarks());
  Json bookmarks = Json::array();
  for (const NotebookItem& item : items) {
    const v1::Bookmark& bookmark = item.bookmark();
    ASSIGN_OR_RETURN(const bool hidden,
                     research.context().HidesLink(item, bookmark.record().class_name(),
                                                  bookmark.record().handle()));
    if (hidden) continue;
    Json entry = research.DescribeLink(bookmark.record());
    entry.update({{"page", bookmark.page() == 0 ? Json() : Json(bookmark.page())},
                  {"note", bookmark.note()},
                  {"date", UtcTime(absl::FromUnixMillis(item.write_time_ms()))}});
    bookmarks.push_back(WithoutBlanks(std::move(entry)));
  }
  return bookmarks;
}

absl::StatusOr<Json> ListResearch(ResearchPages& research, const ListResearchArguments& arguments) {
  ASSIGN_OR_RETURN(
      const catalog::Paging paging,
      catalog::Paging::Of(catalog::PageRequest{.cursor = arguments.cursor}, kListedPerCall));
  if (arguments.project) return research.Outline(*arguments.project, paging);
  ASSIGN_OR_RETURN(const Json projects, research.Projects());
  Json result = paging.Page("projects", projects, std::identity());
  if (!arguments.cursor) {
    ASSIGN_OR_RETURN(result["bookmarks"], VisibleBookmarks(research));
  }
  return result;
}

catalog::Tool ListResearchTool(Toolset& toolset) {
  return NotebookTool(
      {.name = "list_research",
       .title = "List research",
       .description = "Lists the research projects and your bookmarks, or one project's pages by "
                      "date. Look here first for leads from earlier chats.",
       .output_schema = catalog::Paging::ResultSchema(
           {{"projects", ObjectList()}, {"bookmarks", ObjectList()}, {"pages", ObjectList()}})},
      toolset, ListResearch);
}

const ListedTool kListResearch(1, ListResearchTool);

}  // namespace
}  // namespace gramps_mcp::tree_service::notebook
