#include "common/catalog/catalog.h"

#include <ranges>

#include "absl/algorithm/container.h"
#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_join.h"
#include "common/base/log.h"
#include "common/base/text.h"
#include "common/catalog/arguments.h"
#include "common/catalog/caller.h"
#include "common/catalog/progress.h"
#include "common/metrics/metrics.h"

namespace gramps_mcp::catalog {
namespace {

// With more trees than this the schemas stop naming them, so that the tool list does not grow.
constexpr size_t kMaxTreesInSchema = 8;

// How long a listing waits for a backend that is still booting.
constexpr absl::Duration kLongestWaitToList = absl::Seconds(10);

Json InputSchema(const Tool& tool) {
  Json schema = {
      {"type", "object"}, {"properties", tool.properties}, {"additionalProperties", false}};
  // Each word here is paid for in every chat. A pattern is checked all the same, and a model goes
  // by the description.
  for (Json& property : schema["properties"]) {
    property.erase("pattern");
    if (json::At(property, "default") == false) property.erase("default");
  }
  if (!tool.required.empty()) schema["required"] = tool.required;
  return schema;
}

Json Definition(const Tool& tool, const std::vector<std::string>& trees) {
  Json schema = InputSchema(tool);
  if (tool.takes_tree) {
    Json& tree = schema["properties"]["tree"];
    tree = {{"type", "string"}, {"description", "An id from list_trees."}};
    if (trees.size() <= kMaxTreesInSchema) tree["enum"] = trees;
    if (trees.size() > 1) schema["required"].push_back("tree");
  }
  const bool reads = tool.effect == Effect::kNone;
  Json definition = {{"name", tool.name},
                     {"title", tool.title},
                     {"description", tool.description},
                     {"inputSchema", std::move(schema)},
                     {"annotations",
                      {{"readOnlyHint", reads},
                       {"destructiveHint", tool.effect == Effect::kChanges},
                       {"idempotentHint", reads},
                       {"openWorldHint", false}}}};
  if (!tool.output_schema.is_null()) definition["outputSchema"] = tool.output_schema;
  if (!tool.meta.is_null()) definition["_meta"] = tool.meta;
  return definition;
}

void RecordCall(const Tool& tool, const ToolCall& call, std::string_view outcome,
                absl::Duration time) {
  static auto& calls =
      metrics::Counters("gramps_mcp_calls_total", "Tool calls, by how they ended.");
  static const metrics::Timings kTimes("gramps_mcp_call_seconds", "How long tool calls took.");
  calls.Add({{"tool", tool.name}, {"outcome", std::string(outcome)}}).Increment();
  kTimes.Observe({{"tool", tool.name}}, time);
  Log(LevelOfCalls(), tool.name, call.tree.empty() ? "" : " in tree ", call.tree, " for ",
      call.call.caller.user(), ": ", outcome, " in ", absl::ToDoubleMilliseconds(time), " ms");
}

}  // namespace

std::vector<std::string> Catalog::UsableTrees(const Call& call, Access access, size_t limit) const {
  const auto trees = trees_();
  std::map<size_t, std::string> by_position;
  const auto collect = [&](const auto& candidates) {
    for (const auto& [id, ignored] : candidates) {
      if (by_position.size() == limit) break;
      if (trees->contains(id) && HasAccess(call.caller, id, access))
        by_position[trees->at(id)] = id;
    }
  };
  collect(call.caller.trees());
  if (HasAccess(call.caller, /*tree=*/"", access)) collect(*trees);  // Rights everywhere.
  const auto ids = std::views::values(by_position);
  return {ids.begin(), ids.end()};
}

// A tree that is forbidden gets the same words as one that does not exist.
absl::StatusOr<std::string> Catalog::ChooseTree(const Call& call, Access access,
                                                const Json& named) const {
  const bool left_out =
      named.is_null() || named == "null" || (named.is_string() && json::Text(named).empty());
  const std::string name = named.is_string() ? json::Text(named) : Dump(named);
  if (std::string id = LowerCase(name);
      !left_out && trees_()->contains(id) && HasAccess(call.caller, id, access)) {
    return id;
  }
  const std::vector<std::string> usable = UsableTrees(call, access, kMaxTreesInSchema + 1);
  if (left_out && usable.size() == 1) return usable.front();
  const std::string choices = usable.size() <= kMaxTreesInSchema
                                  ? absl::StrCat(" Use one of: ", absl::StrJoin(usable, ", "), ".")
                                  : " Call list_trees for the ids.";
  if (left_out)
    return Invalid("The argument `tree` is required, since there are several trees.", choices);
  return Invalid("`tree` is ", Quote(name), ", which is no tree that you can use so.", choices);
}

bool Catalog::IsOffered(const Call& call, std::string_view toolset, Access access) const {
  const bool chosen = absl::c_contains(toolsets_, toolset) &&
                      (call.toolsets.empty() || absl::c_contains(call.toolsets, toolset));
  return (toolset.empty() || chosen) && !UsableTrees(call, access, 1).empty();
}

bool Catalog::IsOffered(const Call& call, const Tool& tool) const {
  if (tool.offered_to && !tool.offered_to(call.client)) return false;
  return tool.toolset.empty() || IsOffered(call, tool.toolset, tool.access);
}

absl::StatusOr<v1::ListCatalogResponse> Catalog::ListTools(const Call& call) const {
  std::vector<const std::vector<Tool>*> lists = {&tools_};
  // Clients keep the first list that they get, so an error is better than half a list. The
  // waiting ends in time for the error to arrive.
  const Deadline retrying =
      call.deadline.By(call.deadline.time() - absl::Seconds(2)).Within(kLongestWaitToList);
  for (const ToolSource& source : sources_) {
    absl::StatusOr<const std::vector<Tool>*> tools = source(call.deadline);
    while (absl::IsUnavailable(tools.status()) && retrying.Sleep(absl::Milliseconds(500)).ok()) {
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
      listed.set_definition(
          Dump(Definition(tool, UsableTrees(call, tool.access, kMaxTreesInSchema + 1))));
    }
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
  const absl::Time start = clock_.TimeNow();
  ToolCall invocation{
      .call = call, .arguments = ParseOrNull(request.arguments()), .request = request};
  bool limited = false;
  absl::StatusOr<ToolResult> result = [&]() -> absl::StatusOr<ToolResult> {
    RETURN_IF_ERROR(Prepare(*tool, invocation));
    const absl::Status entered = limits_.Enter(call.caller.user(), invocation.tree);
    limited = !entered.ok();
    RETURN_IF_ERROR(entered);
    const absl::Cleanup leave = [&] { limits_.Leave(call.caller.user(), invocation.tree); };
    return tool->handler(invocation);
  }();
  const std::optional<v1::Progress> progress = ProgressIn(result.status());
  const char* failure = progress ? "waiting" : (limited ? "limited" : "error");
  RecordCall(*tool, invocation, result.ok() ? "ok" : failure, clock_.TimeNow() - start);
  if (result.ok()) return result;
  ToolResult error;
  error.set_is_error(true);
  error.set_text(Shorten(result.status().message(), 4000));
  if (progress) *error.mutable_progress() = *progress;
  return error;
}

absl::Status Catalog::Prepare(const Tool& tool, ToolCall& invocation) const {
  Json& arguments = invocation.arguments;
  if (!arguments.is_object()) return Invalid("The arguments must be a JSON object.");
  if (tool.takes_tree) {
    ASSIGN_OR_RETURN(invocation.tree,
                     ChooseTree(invocation.call, tool.access, json::At(arguments, "tree")));
    arguments.erase("tree");
  }
  ASSIGN_OR_RETURN(arguments, ReadArguments(tool, std::move(arguments)));
  return absl::OkStatus();
}

}  // namespace gramps_mcp::catalog
