// What other toolsets add to `research`, which includes none of them.
#pragma once

#include "common/catalog/tool.h"
#include "tree-service/privacy/view.h"

namespace gramps_mcp::tree_service {

// Adds to the description of a record what another toolset knows about it.
using Annotator =
    std::function<void(const catalog::ToolCall&, const View&, const Record&, Json& description)>;

struct ResearchLinks {
  std::vector<Annotator> annotators;
  catalog::Completer complete_project;

  // The keys of a tree's dismissed findings, each with what the caller may know of its dismissal.
  std::function<absl::StatusOr<std::map<std::string, Json>>(const catalog::ToolCall&)> dismissals;

  // The paragraph of `plan_research` that says what a project, named by one word, holds so far.
  std::function<absl::StatusOr<std::string>(const catalog::Call&, const std::string& tree,
                                            const std::string& word)>
      project_brief;
};

}  // namespace gramps_mcp::tree_service
