#pragma once

#include <functional>
#include <string>
#include <vector>

#include "common/catalog/call_limits.h"
#include "common/catalog/tool.h"

namespace gramps_mcp::catalog {

// What a service offers, and the one place that decides who may use what, on which tree, with
// which arguments. Fill it before the first call; it is then safe for concurrent use.
class Catalog {
 public:
  // Gives tools that live as long as the catalog, or says why they cannot be had just now.
  using ToolSource = std::function<absl::StatusOr<const std::vector<Tool>*>(const Deadline&)>;

  // Gives the ids of the trees as they are now, each with its place in their order.
  using TreeIds = std::function<std::shared_ptr<const std::map<std::string, size_t>>()>;

  // Offers only the tools of `toolsets`. `clock` must outlive this object.
  Catalog(TreeIds trees, std::vector<std::string> toolsets, Clock& clock,
          const CallLimitOptions& limits = {})
      : trees_(std::move(trees)),
        toolsets_(std::move(toolsets)),
        clock_(clock),
        limits_(limits, clock) {}

  void Add(Tool tool) { tools_.push_back(std::move(tool)); }
  void Add(ToolSource source) { sources_.push_back(std::move(source)); }
  void Add(Resource resource) { resources_.push_back(std::move(resource)); }
  void Add(Prompt prompt) { prompts_.push_back(std::move(prompt)); }

  absl::StatusOr<v1::ListCatalogResponse> ListTools(const Call& call) const;
  absl::StatusOr<v1::ListCatalogResponse> ListResources(const Call& call) const;
  v1::ListCatalogResponse ListPrompts(const Call& call) const;

  bool Offers(const Call& call, std::string_view tool) const { return Find(call, tool).ok(); }

  // NOT_FOUND if this caller is offered no such tool. Whatever the tool's arguments or its work
  // get wrong is a result with `is_error`.
  absl::StatusOr<ToolResult> CallTool(const Call& call, const v1::CallToolRequest& request) const;

  absl::StatusOr<v1::ReadResourceResponse> ReadResource(const Call& call,
                                                        std::string_view uri) const;

  // NOT_FOUND if this caller is offered no such prompt.
  absl::StatusOr<v1::GetPromptResponse> GetPrompt(const Call& call,
                                                  const v1::GetPromptRequest& request) const;

  // Gives no values, and no error, for an argument that cannot be completed quickly.
  v1::CompleteResponse Complete(const Call& call, const v1::CompleteRequest& request) const;

 private:
  // At most `limit` ids. They are in the configured order unless some had to be left out.
  std::vector<std::string> UsableTrees(const Call& call, Access access, size_t limit) const;
  absl::StatusOr<std::string> ChooseTree(const Call& call, Access access, const Json& named) const;
  bool IsOffered(const Call& call, std::string_view toolset, Access access) const;
  bool IsOffered(const Call& call, const Tool& tool) const;
  std::vector<std::string> TreesLike(const Call& call, Access access, std::string_view word) const;
  std::vector<std::string> Completions(const Call& call, Access access, const Completer& completer,
                                       const v1::CompleteRequest& request) const;
  absl::StatusOr<const Tool*> Find(const Call& call, std::string_view name) const;
  absl::Status Prepare(const Tool& tool, ToolCall& invocation) const;

  const TreeIds trees_;
  const std::vector<std::string> toolsets_;
  Clock& clock_;
  mutable CallLimits limits_;
  std::vector<Tool> tools_;
  std::vector<ToolSource> sources_;
  std::vector<Resource> resources_;
  std::vector<Prompt> prompts_;
};

}  // namespace gramps_mcp::catalog
