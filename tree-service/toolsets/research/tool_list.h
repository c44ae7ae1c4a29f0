// The tools of the toolset `research`. `reader` must outlive each.
#pragma once

#include "tree-service/toolsets/support/research_links.h"
#include "tree-service/toolsets/support/tree_reader.h"

namespace gramps_mcp::tree_service::research {

// `web_urls` gives the address at which people open a backend, where that is not its own.
catalog::Tool DescribeTool(TreeReader& reader, std::map<std::string, std::string> web_urls,
                           std::vector<Annotator> annotators);
catalog::Tool FindPeopleTool(TreeReader& reader);
catalog::Tool LineageTool(TreeReader& reader);
catalog::Tool KinshipTool(TreeReader& reader);
catalog::Tool CheckTreeTool(TreeReader& reader);
catalog::Tool HistoryTool(TreeReader& reader);

// `tool` as one of this toolset, whose result `answer` works out from the caller's view.
inline catalog::Tool OnView(
    catalog::Tool tool, TreeReader& reader,
    std::function<absl::StatusOr<Json>(const View&, const catalog::ToolCall&)> answer) {
  tool.toolset = "research";
  tool.access = catalog::Access::kView;
  tool.handler = [&reader, answer = std::move(answer)](
                     const catalog::ToolCall& call) -> absl::StatusOr<catalog::ToolResult> {
    ASSIGN_OR_RETURN(const SharedView view, reader.OpenView(call));
    ASSIGN_OR_RETURN(const Json result, answer(*view, call));
    return catalog::StructuredResult(result);
  };
  return tool;
}

}  // namespace gramps_mcp::tree_service::research
