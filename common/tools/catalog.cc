#include "common/tools/catalog.h"

#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "common/tools/arguments.h"
#include "common/tools/caller.h"

namespace gramps_mcp {
namespace {

// With more trees than this the schemas stop naming them, so that the tool list does not grow.
constexpr size_t kMaxTreesInSchema = 8;

// How long a listing waits for a backend that is still booting.
constexpr absl::Duration kListingPatience = absl::Seconds(10);

Json InputSchema(const Tool& tool) {
  Json schema = {
      {"type", "object"}, {"properties", tool.properties}, {"additionalProperties", false}};
  if (!tool.required.empty()) schema["required"] = tool.required;
  return schema;
}

Json Definition(const Tool& tool, const std::vector<std::string>& trees) {
  Json schema = InputSchema(tool);
  if (tool.takes_tree) {
    Json& tree = schema["properties"]["tree"];
    tree = {{"type", "string"}, {"description", "The tree's id, as list_trees gives it."}};
    if (trees.size() <= kMaxTreesInSchema) tree["enum"] = trees;
    if (trees.size() > 1) schema["required"].push_back("tree");
  }
  const bool reads = tool.access != Access::kWrite || tool.only_looks;
  Json definition = {{"name", tool.name},
                     {"title", tool.title},
                     {"description", tool.description},
                     {"inputSchema", std::move(schema)},
                     {"annotations",
                      {{"readOnlyHint", reads},
                       {"destructiveHint", !reads},
                       {"idempotentHint", reads},
                       {"openWorldHint", false}}}};
  if (!tool.output_schema.is_null()) definition["outputSchema"] = tool.output_schema;
  if (!tool.meta.is_null()) definition["_meta"] = tool.meta;
  return definition;
}

// A tree that is forbidden gets the same words as one that does not exist.
absl::StatusOr<std::string> ChooseTree(const Json& named, const std::vector<std::string>& usable) {
  const std::string choices = usable.size() <= kMaxTreesInSchema
                                  ? absl::StrCat(" Use one of: ", absl::StrJoin(usable, ", "), ".")
                                  : " Call list_trees for the ids.";
  if (named.is_null() || named == "null" || (named.is_string() && Text(named).empty())) {
    if (usable.size() == 1) return usable.front();
    return Invalid("The argument `tree` is required, since there are several trees.", choices);
  }
  const std::string name = named.is_string() ? Text(named) : Dump(named);
  for (const std::string& tree : usable) {
    if (SameIgnoringCase(tree, name)) return tree;
  }
  return Invalid("`tree` is ", Quote(name), ", which is no tree that you can use so.", choices);
}

}  // namespace

std::vector<std::string> Catalog::UsableTrees(const Call& call, Access access) const {
  std::vector<std::string> usable;
  std::ranges::copy_if(trees_, std::back_inserter(usable), [&](const std::string& tree) {
    return HasAccess(call.caller, tree, access);
  });
  return usable;
}

bool Catalog::IsOffered(const Call& call, const Tool& tool) const {
  if (tool.offered_to && !tool.offered_to(call.client)) return false;
  return tool.toolset.empty() ||
         (absl::c_contains(toolsets_, tool.toolset) &&
          (call.toolsets.empty() || absl::c_contains(call.toolsets, tool.toolset)) &&
          !UsableTrees(call, tool.access).empty());
}

absl::StatusOr<v1::ListCatalogResponse> Catalog::ListTools(const Call& call) const {
  std::vector<const std::vector<Tool>*> lists = {&tools_};
  // Clients keep the first list that they get, so an error is better than half a list. The
  // waiting ends in time for the error to arrive.
  const Deadline patience = Deadline(call.deadline.time() - absl::Seconds(2), [&] {
                              return call.deadline.cancelled();
                            }).Within(kListingPatience);
  for (const ToolSource& source : sources_) {
    absl::StatusOr<const std::vector<Tool>*> tools = source(call.deadline);
    while (absl::IsUnavailable(tools.status()) && patience.Sleep(absl::Milliseconds(500)).ok()) {
      tools = source(call.deadline);
    }
    RETURN_IF_ERROR(tools.status());
    lists.push_back(*tools);
  }
  v1::ListCatalogResponse response;
  for (const std::vector<Tool>* tools : lists) {
    for (const Tool& tool : *tools) {
      if (!IsOffered(call, tool)) continue;
      v1::Tool& listed = *response.add_tools();
      listed.set_name(tool.name);
      listed.set_definition(Dump(Definition(tool, UsableTrees(call, tool.access))));
    }
  }
  return response;
}

v1::ListCatalogResponse Catalog::ListResources(const Call& call) const {
  v1::ListCatalogResponse response;
  for (const Resource& resource : resources_) {
    if (!resource.listed || UsableTrees(call, resource.access).empty()) continue;
    v1::Resource& listed =
        resource.uri.ends_with('}') ? *response.add_templates() : *response.add_resources();
    listed.set_uri(resource.uri);
    listed.set_name(resource.name);
    listed.set_description(resource.description);
    listed.set_mime_type(resource.mime_type);
  }
  return response;
}

absl::StatusOr<const Tool*> Catalog::Find(const Call& call, std::string_view name) const {
  const auto among = [&](const std::vector<Tool>& tools) -> const Tool* {
    const auto found = std::ranges::find_if(
        tools, [&](const Tool& tool) { return tool.name == name && IsOffered(call, tool); });
    return found == tools.end() ? nullptr : &*found;
  };
  if (const Tool* tool = among(tools_)) return tool;
  for (const ToolSource& source : sources_) {
    ASSIGN_OR_RETURN(const std::vector<Tool>* tools, source(call.deadline));
    if (const Tool* tool = among(*tools)) return tool;
  }
  return absl::NotFoundError(absl::StrCat("Unknown tool ", Quote(name), "."));
}

absl::StatusOr<ToolResult> Catalog::CallTool(const Call& call,
                                             const v1::CallToolRequest& request) const {
  ASSIGN_OR_RETURN(const Tool* tool, Find(call, request.name()));
  absl::StatusOr<ToolResult> result = Run(call, *tool, request);
  if (result.ok()) return result;
  ToolResult error;
  error.set_is_error(true);
  error.set_text(Shorten(result.status().message(), 4000));
  return error;
}

absl::StatusOr<ToolResult> Catalog::Run(const Call& call, const Tool& tool,
                                        const v1::CallToolRequest& request) const {
  ToolCall invocation{.call = call,
                      .arguments = ParseOrNull(request.arguments()),
                      .answer = request.answer(),
                      .call_key = request.call_key()};
  Json& arguments = invocation.arguments;
  if (!arguments.is_object()) return Invalid("The arguments must be a JSON object.");
  if (tool.takes_tree) {
    ASSIGN_OR_RETURN(invocation.tree,
                     ChooseTree(At(arguments, "tree"), UsableTrees(call, tool.access)));
    arguments.erase("tree");
  }
  ASSIGN_OR_RETURN(arguments, ReadArguments(tool, std::move(arguments)));
  return tool.handler(invocation);
}

absl::StatusOr<v1::ReadResourceResponse> Catalog::ReadResource(const Call& call,
                                                               std::string_view uri) const {
  for (const Resource& resource : resources_) {
    const std::string_view fixed = std::string_view(resource.uri).substr(0, resource.uri.find('{'));
    if (resource.uri.ends_with('}') ? !uri.starts_with(fixed) : uri != fixed) continue;
    if (UsableTrees(call, resource.access).empty()) continue;
    v1::ReadResourceResponse response;
    response.set_mime_type(resource.mime_type);
    if (!resource.meta.is_null()) response.set_meta(Dump(resource.meta));
    ASSIGN_OR_RETURN(*response.mutable_text(), resource.read(call, uri.substr(fixed.size())));
    return response;
  }
  return absl::NotFoundError(absl::StrCat("Unknown resource ", Quote(uri), "."));
}

}  // namespace gramps_mcp
