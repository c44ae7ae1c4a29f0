#pragma once

#include "common/tools/catalog.h"
#include "tree-service/research/tools.h"

namespace gramps_mcp {

// What other parts of the service add to research.
struct ResearchLinks {
  std::map<std::string, std::string> web_urls;  // See `DescribeTool`.
  std::vector<Annotator> annotators;
  Completer complete_project;
  // The paragraph of `plan_research` that says what a project, named by one word, holds so far.
  std::function<absl::StatusOr<std::string>(const Call&, const std::string& tree,
                                            const std::string& word)>
      project_brief;
};

// Adds the toolset `research`, with its prompts and resources. `sources` must outlive `catalog`.
void AddResearchOffer(Sources& sources, const ResearchLinks& links, Catalog& catalog);

}  // namespace gramps_mcp
