// What the files of the `records` toolset share.
#pragma once

#include "absl/functional/function_ref.h"
#include "tree-service/toolsets/records/vector_cache.h"

namespace gramps_mcp::tree_service::records {

inline constexpr int kUsualResults = 100;
inline constexpr int kMaxResults = 1000;

struct Toolset {
  TreeReader& reader;
  Embeddings& embeddings;
  std::shared_ptr<VectorCache> vectors = std::make_shared<VectorCache>();
};

using ListedTool = catalog::Listed<Toolset>;

// What one call of a tool works with.
struct RecordsCall {
  // An id for a new instance. It is the same when the gateway repeats a call whose answer was lost,
  // so that nothing is stored twice.
  std::string NewId() const;

  NotebookContext& context;
  ObjectGraph& graph;
  Embeddings& embeddings;
  VectorCache& vectors;
  const std::string& request_id;
};

// Fills in the title, the toolset and the access, which follow from the name and the effect.
catalog::Tool InRecordsToolset(catalog::Tool tool);

absl::StatusOr<catalog::ToolResult> RunRecordsCall(
    const Toolset& toolset, const catalog::ToolCall& call,
    absl::FunctionRef<absl::StatusOr<Json>(const RecordsCall&)> answer);

// `tool` as one of this toolset, whose result `answer` works out.
template <typename Declared>
catalog::Tool RecordsTool(catalog::Tool tool, const Toolset& toolset,
                          absl::StatusOr<Json> (*answer)(const RecordsCall&, const Declared&)) {
  return catalog::WithArguments<Declared>(
      InRecordsToolset(std::move(tool)),
      [toolset, answer](const catalog::ToolCall& call, const Declared& arguments) {
        return RunRecordsCall(
            toolset, call, [&](const RecordsCall& records) { return answer(records, arguments); });
      });
}

// Every tool gives its answer as the member "result".
inline Json Result(Json value) { return {{"result", std::move(value)}}; }
inline Json ResultSchema(Json value) { return schema::Object(Result(std::move(value))); }

template <typename Instance>
Json PageOfInstances(const catalog::Paging& paging, const std::vector<Instance>& instances) {
  return paging.Page("result", instances, std::mem_fn(&Instance::json));
}
inline Json InstancePageSchema() {
  return catalog::Paging::ResultSchema(Result(schema::List(schema::Of("object"))));
}

inline Json TypeNameSchema() { return schema::ShortString("The type's name."); }
inline Json IdSchema() { return schema::ShortString("A UUID, or a Gramps id for the tree's own."); }
Json BoundedList(int least, int most, Json items);

struct TypeArguments : catalog::Arguments {
  std::string type = Required("type_name", TypeNameSchema());
};

struct ObjectArguments : catalog::Arguments {
  std::string id = Required("object_id", IdSchema());
  std::string type = Required("type_name", TypeNameSchema());
};

struct RelationArguments : catalog::Arguments {
  std::string from = Required("from_object_id", IdSchema());
  std::string type = Required("relation_type_name", TypeNameSchema());
  std::string to = Required("to_object_id", IdSchema());
};

}  // namespace gramps_mcp::tree_service::records
