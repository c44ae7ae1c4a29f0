#include "tree-service/toolsets/records/tools.h"

#include "absl/strings/str_replace.h"
#include "tree-service/toolsets/records/toolset.h"

namespace gramps_mcp::tree_service::records {

std::string RecordsCall::NewId() const {
  return UuidFrom(request_id.empty() ? RandomHex(16) : request_id);
}

catalog::Tool InRecordsToolset(catalog::Tool tool) {
  tool.title = absl::StrReplaceAll(tool.name, {{"records_", "Records: "}, {"_", " "}});
  tool.toolset = "records";
  tool.access = tool.effect == catalog::Effect::kNone ? catalog::Access::kNotebook
                                                      : catalog::Access::kKeepRecords;
  return tool;
}

absl::StatusOr<catalog::ToolResult> RunRecordsCall(
    const Toolset& toolset, const catalog::ToolCall& call,
    absl::FunctionRef<absl::StatusOr<Json>(const RecordsCall&)> answer) {
  NotebookContext context(toolset.reader, call);
  ObjectGraph graph(context);
  ASSIGN_OR_RETURN(const Json result, answer({context, graph, toolset.embeddings, *toolset.vectors,
                                              call.request.request_id()}));
  return catalog::StructuredResult(result);
}

Json BoundedList(int least, int most, Json items) {
  Json list = schema::List(std::move(items));
  list.update({{"minItems", least}, {"maxItems", most}});
  return list;
}

void RegisterRecordsTools(TreeReader& reader, Embeddings& embeddings, catalog::Catalog& catalog) {
  Toolset toolset{reader, embeddings};
  for (catalog::Tool& tool : ListedTool::MakeAll(toolset)) catalog.Add(std::move(tool));
}

}  // namespace gramps_mcp::tree_service::records
