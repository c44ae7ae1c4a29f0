#include "tree-service/toolsets/notebook/toolset.h"

namespace gramps_mcp::tree_service::notebook {
namespace {

struct ReadPageArguments : catalog::Arguments {
  std::string page = Required("page", schema::ShortString("Its id or title.", 220));
};

absl::StatusOr<Json> ReadPage(ResearchPages& research, const ReadPageArguments& arguments) {
  return research.Read(arguments.page);
}

catalog::Tool ReadPageTool(Toolset& toolset) {
  return NotebookTool(
      {.name = "read_research_page",
       .title = "Read a research page",
       .description =
           "Returns a page of the notebook, with its links. Pages hold leads, not facts.",
       .output_schema = schema::Object({{"page", schema::String()},
                                        {"title", schema::String()},
                                        {"text", schema::String()},
                                        {"records", ObjectList()}})},
      toolset, ReadPage);
}

const ListedTool kReadPage(2, ReadPageTool);

}  // namespace
}  // namespace gramps_mcp::tree_service::notebook
