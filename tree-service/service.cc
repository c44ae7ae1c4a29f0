#include "tree-service/service.h"

#include "common/rpc/catalog_rpc.h"
#include "gramps_mcp/v1/tree_service.grpc.pb.h"
#include "tree-service/notebook/own_research.h"
#include "tree-service/rules/rules.h"
#include "tree-service/toolsets/dna/tools.h"
#include "tree-service/toolsets/notebook/open_page.h"
#include "tree-service/toolsets/notebook/tools.h"
#include "tree-service/toolsets/read/imitation/self_check.h"
#include "tree-service/toolsets/records/tools.h"
#include "tree-service/toolsets/research/inspection.h"
#include "tree-service/toolsets/research/tools.h"

namespace gramps_mcp::tree_service {
namespace {

class TreeRpc final : public rpc::CatalogRpc<v1::TreeService> {
 public:
  TreeRpc(TreeParts& parts, const catalog::Catalog& catalog, const catalog::CallerSigner& signer,
          const rpc::StopSignal& stop)
      : CatalogRpc(catalog, signer, stop), reader_(parts.reader()), web_urls_(parts.web_urls()) {}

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
                 [&](const catalog::Call& call) { return catalog().GetPrompt(call, *request); });
  }

  grpc::Status Complete(grpc::ServerContext* context, const v1::CompleteRequest* request,
                        v1::CompleteResponse* response) override {
    return Serve(*context, request->info(), response,
                 [&](const catalog::Call& call) { return catalog().Complete(call, *request); });
  }

  grpc::Status Screen(grpc::ServerContext* context, const v1::ScreenRequest* request,
                      v1::ScreenResponse* response) override {
    return Serve(*context, request->info(), response,
                 [&](const catalog::Call& call) -> absl::StatusOr<v1::ScreenResponse> {
                   ASSIGN_OR_RETURN(const SharedView view,
                                    ViewForWriter(call, *request, kPatienceWithoutProgress));
                   return research::LookUpVisibility(*view, *request);
                 });
  }

  grpc::Status Inspect(grpc::ServerContext* context, const v1::InspectRequest* request,
                       v1::InspectResponse* response) override {
    return Serve(
        *context, request->info(), response,
        [&](const catalog::Call& call) -> absl::StatusOr<v1::InspectResponse> {
          ASSIGN_OR_RETURN(const SharedView view,
                           ViewForWriter(call, *request, absl::ZeroDuration()));
          ASSIGN_OR_RETURN(const gramps::SharedTree tree, reader_.trees().Find(request->tree()));
          ASSIGN_OR_RETURN(const model::TypeNames* types, tree->BuiltInTypes(call.deadline));
          return research::InspectChanges(*view, *types, *request);
        });
  }

  grpc::Status MatchRules(grpc::ServerContext* context, const v1::MatchRulesRequest* request,
                          v1::MatchRulesResponse* response) override {
    return Serve(*context, request->info(), response,
                 [&](const catalog::Call& call) -> absl::StatusOr<v1::MatchRulesResponse> {
                   ASSIGN_OR_RETURN(const SharedView view,
                                    ViewForWriter(call, *request, kPatienceWithoutProgress));
                   return tree_service::MatchRules(*view, *request);
                 });
  }

  grpc::Status ListOwnResearch(grpc::ServerContext* context,
                               const v1::ListOwnResearchRequest* request,
                               v1::ListOwnResearchResponse* response) override {
    return Serve(*context, request->info(), response, [&](const catalog::Call& call) {
      return tree_service::ListOwnResearch(reader_, call.caller, *request);
    });
  }

  grpc::Status GetOwnPage(grpc::ServerContext* context, const v1::GetOwnPageRequest* request,
                          v1::GetOwnPageResponse* response) override {
    return Serve(*context, request->info(), response, [&](const catalog::Call& call) {
      return notebook::OpenPage(reader_, web_urls_, call, *request);
    });
  }

  grpc::Status EditOwnResearch(grpc::ServerContext* context,
                               const v1::EditOwnResearchRequest* request,
                               v1::EditOwnResearchResponse* response) override {
    return Serve(*context, request->info(), response, [&](const catalog::Call& call) {
      return tree_service::EditOwnResearch(reader_, call.caller, *request);
    });
  }

 private:
  // write-service may ask for the living to be hidden from a caller who otherwise sees them.
  template <typename Request>
  absl::StatusOr<SharedView> ViewForWriter(catalog::Call call, const Request& request,
                                           absl::Duration patience) {
    if (!catalog::HasAccess(call.caller, request.tree(), catalog::Access::kWrite))
      return absl::PermissionDeniedError("The caller may not write to this tree.");
    if (request.hide_living())
      call.caller = catalog::WithoutTheLiving(std::move(call.caller), request.tree());
    return reader_.OpenView(call, request.tree(), patience);
  }

  TreeReader& reader_;
  const WebUrls& web_urls_;
};

}  // namespace

TreeParts::TreeParts(const gramps::Trees& trees, store::Store& store, Clock& clock,
                     const TreeServiceOptions& options)
    : options_(options),
      replicas_(trees, store, clock, options.replica, read::CheckAgainstGramps),
      reader_(trees, store, clock,
              [this](const std::string& tree, PrivacyPolicy policy, absl::Duration patience,
                     const Deadline& deadline) -> absl::StatusOr<SharedView> {
                ASSIGN_OR_RETURN(const std::shared_ptr<Replica> replica, replicas_.Of(tree));
                return replica->AwaitView(policy, patience, deadline);
              }) {}

void TreeParts::RegisterTools(catalog::Catalog& catalog) {
  read::RegisterTools(reader_.trees(), replicas_, reader_.clock(), options_.read_tools, catalog);
  ResearchLinks links{.members_of_finding = research::MembersOfReported};
  library_.RegisterTools(catalog);
  links.annotators.push_back(library_.MakeAnnotator());
  notebook::RegisterNotebookTools(reader_, links, catalog);
  research::RegisterResearchTools(reader_, links, options_.web_urls, catalog);
  dna::RegisterDnaTools(reader_, catalog);
  records::RegisterRecordsTools(reader_, embeddings_, catalog);
}

std::unique_ptr<grpc::Service> MakeTreeService(TreeParts& parts, const catalog::Catalog& catalog,
                                               const catalog::CallerSigner& signer,
                                               const rpc::StopSignal& stop) {
  return std::make_unique<TreeRpc>(parts, catalog, signer, stop);
}

}  // namespace gramps_mcp::tree_service
