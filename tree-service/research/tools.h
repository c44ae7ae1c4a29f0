// The tools of the toolset `research`. `sources` must outlive each.
#pragma once

#include "tree-service/reading.h"

namespace gramps_mcp {

// Adds to the description of a record what another part of the service knows about it.
using Annotator =
    std::function<void(const ToolCall&, const View&, const Record&, Json& description)>;

// `web_urls` gives the address at which people open a backend, where that is not its own.
Tool DescribeTool(Sources& sources, std::map<std::string, std::string> web_urls,
                  std::vector<Annotator> annotators);
Tool FindPeopleTool(Sources& sources);
Tool LineageTool(Sources& sources);
Tool KinshipTool(Sources& sources);
Tool CheckTreeTool(Sources& sources);
Tool HistoryTool(Sources& sources);

// `tool` as one of this toolset, whose result `answer` works out from the caller's view.
inline Tool OnView(Tool tool, Sources& sources,
                   std::function<absl::StatusOr<Json>(const View&, const ToolCall&)> answer) {
  tool.toolset = "research";
  tool.access = Access::kView;
  tool.handler = [&sources,
                  answer = std::move(answer)](const ToolCall& call) -> absl::StatusOr<ToolResult> {
    ASSIGN_OR_RETURN(const SharedView view, sources.OpenView(call));
    ASSIGN_OR_RETURN(const Json result, answer(*view, call));
    return StructuredResult(result);
  };
  return tool;
}

}  // namespace gramps_mcp
