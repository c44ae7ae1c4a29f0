#include "tree-service/toolsets/read/tools.h"

#include "common/catalog/caller.h"
#include "common/gramps/per_document.h"

namespace gramps_mcp::tree_service::read {
namespace {

constexpr size_t kReplyCacheBytes = 32 << 20;

catalog::Tool ListTreesTool(const gramps::Trees& trees) {
  return {.name = "list_trees",
          .title = "List trees",
          .description =
              "Lists the family trees that you can use, as {id, name}. Other tools take "
              "the id as `tree`, which may be left out when there is only one.",
          .takes_tree = false,
          .handler = [&trees](const catalog::ToolCall& call) {
            Json usable = Json::array();
            for (const gramps::SharedTree& tree : trees.All()) {
              if (!catalog::RightsOn(call.call.caller, tree->id()).read()) continue;
              usable.push_back({{"id", tree->id()}, {"name", tree->name()}});
            }
            return catalog::StructuredResult({{"result", usable}});
          }};
}

catalog::Resource QueryGuide() {
  return {.uri = "gramps://goql-spec",
          .name = "gramps-goql-spec",
          .description = "How to write where_expr, select and order_by for query_objects.",
          .mime_type = "text/markdown",
          .read = [](const catalog::Call& /*call*/, const catalog::Choices& /*choices*/) {
            return std::string(
#include "goql-guide.md.inc"
            );
          }};
}

// All of its sessions share one cache of replies.
OpenSession SessionsOn(Replicas& replicas, Clock& clock) {
  return [&replicas, cache = std::make_shared<ReplyCache>(kReplyCacheBytes, clock)](
             const std::string& tree, const Deadline& deadline) -> absl::StatusOr<Session> {
    ASSIGN_OR_RETURN(const std::shared_ptr<Replica> replica, replicas.Of(tree));
    return Session(
        replica->tree(), [replica, &deadline] { return replica->Use(deadline); }, *cache, deadline);
  };
}

}  // namespace

void RegisterTools(const gramps::Trees& trees, Replicas& replicas, Clock& clock, ReadTools which,
                   catalog::Catalog& catalog) {
  RegisterFixedTools(trees, catalog);
  catalog.Add(gramps::PerDocument<std::vector<catalog::Tool>>(
      trees, [which, open = SessionsOn(replicas, clock)](const Json& document) {
        return GenerateTools(document, which, open);
      }));
}

void RegisterFixedTools(const gramps::Trees& trees, catalog::Catalog& catalog) {
  catalog.Add(ListTreesTool(trees));
  catalog.Add(QueryGuide());
}

}  // namespace gramps_mcp::tree_service::read
