#include "tree-service/service.h"

#include "common/gramps/per_document.h"
#include "common/rpc/catalog_rpc.h"
#include "gramps_mcp/v1/tree_service.grpc.pb.h"
#include "tree-service/notebook/offer.h"
#include "tree-service/records/offer.h"
#include "tree-service/research/inspection.h"
#include "tree-service/research/offer.h"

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
          .read = [](const Call& /*call*/, const Choices& /*choices*/) {
            return std::string(
#include "goql-guide.md.inc"
            );
          }};
}

class TreeRpc final : public CatalogRpc<v1::TreeService> {
 public:
  TreeRpc(Sources& sources, const Catalog& catalog, const CallerSigner& signer,
          const StopSignal& stop)
      : CatalogRpc(catalog, signer, stop), sources_(sources) {}

  // A read that our own stop cut short goes back unanswered, so that the gateway tries elsewhere.
  grpc::Status CallTool(grpc::ServerContext* context, const v1::CallToolRequest* request,
                        v1::CallToolResponse* response) override {
    grpc::Status status = CatalogRpc::CallTool(context, request, response);
    if (!stop().grace_is_over() || (status.ok() && !response->is_error())) return status;
    return {grpc::UNAVAILABLE, "tree-service is stopping"};
  }

  grpc::Status GetPrompt(grpc::ServerContext* context, const v1::GetPromptRequest* request,
                         v1::GetPromptResponse* response) override {
    return Serve(*context, request->info(), response,
                 [&](const Call& call) { return catalog().GetPrompt(call, *request); });
  }

  grpc::Status Complete(grpc::ServerContext* context, const v1::CompleteRequest* request,
                        v1::CompleteResponse* response) override {
    return Serve(*context, request->info(), response,
                 [&](const Call& call) { return catalog().Complete(call, *request); });
  }

  grpc::Status Screen(grpc::ServerContext* context, const v1::ScreenRequest* request,
                      v1::ScreenResponse* response) override {
    return Serve(*context, request->info(), response,
                 [&](const Call& call) -> absl::StatusOr<v1::ScreenResponse> {
                   ASSIGN_OR_RETURN(const SharedView view,
                                    ViewForWriter(call, *request, kPatienceWithoutProgress));
                   return ScreenRecords(*view, *request);
                 });
  }

  grpc::Status Inspect(grpc::ServerContext* context, const v1::InspectRequest* request,
                       v1::InspectResponse* response) override {
    return Serve(*context, request->info(), response,
                 [&](const Call& call) -> absl::StatusOr<v1::InspectResponse> {
                   ASSIGN_OR_RETURN(const SharedView view,
                                    ViewForWriter(call, *request, absl::ZeroDuration()));
                   ASSIGN_OR_RETURN(Tree * tree, sources_.trees().Find(request->tree()));
                   ASSIGN_OR_RETURN(const TypeNames* types, tree->BuiltInTypes(call.deadline));
                   return InspectChanges(*view, *types, *request);
                 });
  }

 private:
  template <typename Request>
  absl::StatusOr<SharedView> ViewForWriter(Call call, const Request& request,
                                           absl::Duration patience) {
    if (!HasAccess(call.caller, request.tree(), Access::kWrite))
      return absl::PermissionDeniedError("The caller may not write to this tree.");
    v1::Rights rights = RightsOn(call.caller, request.tree());
    rights.set_hide_living(rights.hide_living() || request.hide_living());
    (*call.caller.mutable_trees())[request.tree()] = rights;
    return sources_.OpenView(call, request.tree(), patience);
  }

  Sources& sources_;
};

}  // namespace

TreeParts::TreeParts(const Trees& trees, Store& store, const TreeServiceOptions& options)
    : options_(options), sources_(trees, store, absl::Clock::GetRealClock(), options.replica) {}

void TreeParts::AddOffer(Catalog& catalog) {
  catalog.Add(ListTreesTool(sources_.trees()));
  catalog.Add(PerDocument<std::vector<Tool>>(sources_.trees(), [this](const Json& document) {
    return MakeReadTools(document, options_.read_tools, sources_);
  }));
  catalog.Add(QueryGuide());
  ResearchLinks links{.web_urls = options_.web_urls};
  library_.AddTools(catalog);
  links.annotators.push_back(library_.MakeAnnotator());
  AddNotebookOffer(sources_, links, catalog);
  AddResearchOffer(sources_, links, catalog);
  AddRecordsOffer(sources_, embeddings_, catalog);
}

std::unique_ptr<grpc::Service> MakeTreeService(Sources& sources, const Catalog& catalog,
                                               const CallerSigner& signer, const StopSignal& stop) {
  return std::make_unique<TreeRpc>(sources, catalog, signer, stop);
}

}  // namespace gramps_mcp
