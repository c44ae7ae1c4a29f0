#include "write-service/inspector.h"

#include "common/catalog/caller.h"
#include "common/rpc/invoke.h"
#include "gramps_mcp/v1/tree_service.grpc.pb.h"
#include "write-service/plan/changes.h"

namespace gramps_mcp::write_service {
namespace {

constexpr absl::Duration kCautionsTimeout = absl::Seconds(3);
constexpr absl::Duration kLoadingTimeout =
    absl::Seconds(25);  // For what cannot do without the tree.

bool IsWorthInspecting(const Changes::value_type& entry) {
  const auto& [key, change] = entry;
  const auto differs = [&](const char* field) {
    return !SameContent(json::At(change.after, field), json::At(change.before, field));
  };
  if (change.after.is_null()) return false;
  switch (key.type) {
    case model::RecordType::kPerson:
      return change.before.is_null() || differs(field::kEventRefList);
    case model::RecordType::kFamily:
      return differs(field::kEventRefList) || differs(field::kChildRefList) ||
             differs(field::kFatherHandle) || differs(field::kMotherHandle);
    case model::RecordType::kEvent:
      return !change.before.is_null() && (differs(field::kDate) || differs(field::kType));
    default:
      return change.before.is_null() &&
             (key.type == model::RecordType::kPlace || key.type == model::RecordType::kSource);
  }
}

v1::Preview& PreviewAbout(const v1::InspectResponse::Caution& caution, v1::Plan& plan) {
  for (const v1::RecordName& record : caution.records()) {
    for (v1::Preview& preview : *plan.mutable_previews()) {
      if (preview.handle() == record.handle()) return preview;
    }
  }
  return *plan.mutable_previews(0);
}

absl::Status NoTreeService() {
  return absl::FailedPreconditionError("write-service has no GRAMPS_MCP_RPC_TREE.");
}

class RpcInspector final : public Inspector {
 public:
  explicit RpcInspector(const std::shared_ptr<grpc::Channel>& channel)
      : stub_(channel ? v1::TreeService::NewStub(channel) : nullptr) {}

  absl::StatusOr<std::map<model::RecordKey, model::Visibility>> LookUpVisibility(
      const catalog::Call& call, const std::string& tree,
      const std::set<model::RecordKey>& keys) override {
    v1::ScreenRequest request;
    for (const model::RecordKey& key : keys) {
      v1::RecordName& name = *request.add_records();
      name.set_class_name(model::NamesOf(key.type).class_name);
      name.set_handle(key.handle);
    }
    const absl::StatusOr<v1::ScreenResponse> response =
        Ask(&Stub::AsyncScreen, request, call, tree, rpc::ToReplicaOf(tree), kLoadingTimeout);
    if (!response.ok()) {
      return absl::UnavailableError(absl::StrCat(
          "Living people are hidden from you, and it cannot be told just now who they are. ",
          response.status().message()));
    }
    std::map<model::RecordKey, model::Visibility> visibilities;
    for (const auto& [names, visibility] :
         {std::pair(&response->shown(), model::Visibility::kShown),
          std::pair(&response->stubs(), model::Visibility::kStub)}) {
      for (const v1::RecordName& name : *names) {
        if (const auto type = model::RecordTypeNamed(name.class_name()))
          visibilities[{*type, name.handle()}] = visibility;
      }
    }
    return visibilities;
  }

  void AddCautions(const catalog::Call& call, const std::string& tree, v1::Plan& plan) override {
    // What a rule makes resembles what it is made from.
    Changes changes;
    for (const v1::Step& step : plan.steps()) {
      if (!plan.previews(step.operations(0)).has_rule() ||
          !plan.previews(*step.operations().rbegin()).has_rule())
        Append(changes, FromStored(step.changes()));
    }
    if (std::ranges::none_of(changes, IsWorthInspecting)) return;
    v1::InspectRequest request;
    *request.mutable_changes() = ToStored(Effective(changes));
    for (v1::RecordChange& change : *request.mutable_changes()) change.clear_before();
    const absl::StatusOr<v1::InspectResponse> response = Inspect(request, call, tree);
    if (!response.ok()) {
      return plan.mutable_previews(0)->add_cautions(
          "The check for look-alikes and implausible dates was skipped, since the tree is not in "
          "the server's memory just now.");
    }
    for (const v1::InspectResponse::Caution& caution : response->cautions())
      PreviewAbout(caution, plan).add_cautions(caution.text());
  }

  absl::StatusOr<std::vector<NamedPlace>> PlacesNamed(const catalog::Call& call,
                                                      const std::string& tree,
                                                      const std::string& name) override {
    v1::InspectRequest request;
    request.set_place_name(name);
    ASSIGN_OR_RETURN(const v1::InspectResponse response, Inspect(request, call, tree));
    std::vector<NamedPlace> places;
    for (int at = 0; at < std::min(response.places_size(), response.place_handles_size()); ++at)
      places.push_back({response.place_handles(at), response.places(at)});
    return places;
  }

  absl::StatusOr<AllRuleMatches> MatchRules(const catalog::Call& call, const std::string& tree,
                                            const std::vector<v1::Rule>& rules) override {
    v1::MatchRulesRequest request;
    request.mutable_rules()->Assign(rules.begin(), rules.end());
    const absl::StatusOr<v1::MatchRulesResponse> response =
        Ask(&Stub::AsyncMatchRules, request, call, tree, rpc::ToReplicaOf(tree), kLoadingTimeout);
    if (response.ok()) return response->matches();
    if (absl::IsInvalidArgument(response.status())) return response.status();
    return absl::UnavailableError(absl::StrCat(
        "A rule needs the whole tree in the server's memory. ", response.status().message()));
  }

  absl::StatusOr<catalog::ToolResult> ViewMedia(const catalog::Call& call, const std::string& tree,
                                                Json arguments) override {
    if (!stub_) return NoTreeService();
    arguments["tree"] = tree;
    v1::CallToolRequest request;
    *request.mutable_info()->mutable_caller() = call.signed_caller;
    request.set_name("view_media");
    request.set_arguments(Dump(arguments));
    auto viewed = rpc::Invoke(*stub_, &Stub::AsyncCallTool, request, rpc::ToReplicaOf(tree),
                              call.deadline.Within(kLoadingTimeout));
    if (absl::IsNotFound(viewed.status()))
      return absl::FailedPreconditionError("The toolset library is turned off.");
    return viewed;
  }

 private:
  using Stub = v1::TreeService::Stub;

  template <typename Request, typename Response>
  absl::StatusOr<Response> Ask(rpc::AsyncMethod<Stub, Request, Response> method, Request& request,
                               const catalog::Call& call, const std::string& tree,
                               const rpc::Delivery& delivery, absl::Duration timeout) {
    if (!stub_) return NoTreeService();
    *request.mutable_info()->mutable_caller() = call.signed_caller;
    request.set_tree(tree);
    request.set_hide_living(catalog::RightsOn(call.caller, tree).hide_living());
    return rpc::Invoke(*stub_, method, request, delivery, call.deadline.Within(timeout));
  }

  absl::StatusOr<v1::InspectResponse> Inspect(v1::InspectRequest& request,
                                              const catalog::Call& call, const std::string& tree) {
    return Ask(&Stub::AsyncInspect, request, call, tree,
               {.affinity = rpc::ToReplicaOf(tree).affinity}, kCautionsTimeout);
  }

  const std::unique_ptr<Stub> stub_;
};

}  // namespace

std::unique_ptr<Inspector> MakeInspector(const std::shared_ptr<grpc::Channel>& channel) {
  return std::make_unique<RpcInspector>(channel);
}

}  // namespace gramps_mcp::write_service
