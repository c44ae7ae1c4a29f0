#include "tree-service/service.h"

#include "common/gramps/per_document.h"
#include "common/rpc/catalog_rpc.h"
#include "gramps_mcp/v1/tree_service.grpc.pb.h"

namespace gramps_mcp {
namespace {

Tool ListTreesTool(const Trees& trees) {
  return {.name = "list_trees",
          .title = "List trees",
          .description =
              "Lists the family trees that you can use, as {id, name}. Other tools take "
              "the id as `tree`, which may be left out when there is only one.",
          .takes_tree = false,
          .handler = [&trees](const ToolCall& call) {
            Json usable = Json::array();
            for (const Tree* tree : trees.All()) {
              if (!RightsOn(call.call.caller, tree->id()).read()) continue;
              usable.push_back({{"id", tree->id()}, {"name", tree->name()}});
            }
            return StructuredResult({{"result", usable}});
          }};
}

Resource QueryGuide() {
  return {.uri = "gramps://goql-spec",
          .name = "gramps-goql-spec",
          .description = "How to write where_expr, select and order_by for query_objects.",
          .mime_type = "text/markdown",
          .read = [](const Call& /*call*/, std::string_view /*variable*/) {
            return std::string(
#include "goql-guide.md.inc"
            );
          }};
}

class TreeRpc final : public CatalogRpc<v1::TreeService> {
 public:
  using CatalogRpc::CatalogRpc;

  // A read that our own stop cut short goes back unanswered, so that the gateway tries elsewhere.
  grpc::Status CallTool(grpc::ServerContext* context, const v1::CallToolRequest* request,
                        v1::CallToolResponse* response) override {
    grpc::Status status = CatalogRpc::CallTool(context, request, response);
    if (!stop().grace_is_over() || (status.ok() && !response->is_error())) return status;
    return {grpc::UNAVAILABLE, "tree-service is stopping"};
  }
};

}  // namespace

void AddTreeOffer(const Trees& trees, Sources& sources, ReadTools read_tools, Catalog& catalog) {
  catalog.Add(ListTreesTool(trees));
  catalog.Add(PerDocument<std::vector<Tool>>(trees, [&sources, read_tools](const Json& document) {
    return MakeReadTools(document, read_tools, sources);
  }));
  catalog.Add(QueryGuide());
}

std::unique_ptr<grpc::Service> MakeTreeService(const Catalog& catalog, const CallerSigner& signer,
                                               const StopSignal& stop) {
  return std::make_unique<TreeRpc>(catalog, signer, stop);
}

}  // namespace gramps_mcp
