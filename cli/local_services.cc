#include "cli/local_services.h"

#include "auth-service/service.h"
#include "cli/storage.h"
#include "tree-service/service.h"
#include "write-service/service.h"

namespace gramps_mcp {

absl::StatusOr<std::unique_ptr<LocalServices>> LocalServices::Start(const Settings& settings,
                                                                    const std::string& address,
                                                                    const StopSignal& stop) {
  auto owner = std::make_unique<LocalServices>();
  LocalServices& local = *owner;
  const bool needs_trees = settings.NeedsTrees();
  std::string secret;
  if (needs_trees || settings.runs_auth_service) {
    ASSIGN_OR_RETURN(secret, LoadSecret(settings.storage));
    local.signer_.emplace(secret);
  }
  if (needs_trees) RETURN_IF_ERROR(local.OpenTreesAndStore(settings));

  Channels& channels = local.channels_;
  if (settings.ChecksCredentials()) local.OpenDoorkeeper(settings, secret);
  if (settings.runs_auth_service) {
    ASSIGN_OR_RETURN(
        channels.auth,
        local.Serve(MakeAuthService(local.doorkeeper_.get(), *local.signer_, stop), address));
  }
  if (settings.runs_tree_service) {
    Catalog& catalog = local.tree_catalog_.emplace(local.trees_->Ids(), settings.toolsets);
    Sources& sources = local.sources_.emplace(*local.trees_, *local.store_,
                                              absl::Clock::GetRealClock(), settings.replica);
    AddTreeOffer(*local.trees_, sources, settings.read_tools, catalog);
    ASSIGN_OR_RETURN(channels.tree,
                     local.Serve(MakeTreeService(catalog, *local.signer_, stop), address));
  }
  if (settings.runs_write_service) {
    Writer& writer = local.writer_.emplace(*local.trees_, *local.store_,
                                           absl::Clock::GetRealClock(), settings.write);
    Catalog& catalog = local.write_catalog_.emplace(local.trees_->Ids(), settings.toolsets);
    AddWriteOffer(writer, secret, catalog);
    ASSIGN_OR_RETURN(channels.write,
                     local.Serve(MakeWriteService(writer, catalog, *local.signer_, stop), address));
  }
  if (address.empty()) {
    if (!channels.auth) channels.auth = OpenChannel(settings.rpc.auth);
    if (!channels.tree) channels.tree = OpenChannel(settings.rpc.tree);
    if (!channels.write) channels.write = OpenChannel(settings.rpc.write);
  }
  return owner;
}

absl::Status LocalServices::OpenTreesAndStore(const Settings& settings) {
  ASSIGN_OR_RETURN(store_, OpenStore(settings.storage));
  const absl::StatusOr<std::vector<std::string>> risks = store_->Risks();
  for (const std::string& risk :
       risks.value_or(std::vector{std::string(risks.status().message())})) {
    Log(Level::kWarning, risk);
  }
  trees_ = OpenTrees(settings.backends, *store_);
  return absl::OkStatus();
}

void LocalServices::OpenDoorkeeper(const Settings& settings, std::string_view secret) {
  // Sharing the logins, where they do for this too, saves waiting for Gramps' one a second.
  const auto has_token = [](const TreeConfig& tree) { return !tree.sync_token.empty(); };
  if (std::ranges::any_of(settings.backends.trees, has_token)) {
    listing_trees_ = OpenTreesForListingUsers(settings.backends, *store_);
  }
  internet_ = MakeHttpClient(settings.backends.http.ca_file);
  doorkeeper_ = std::make_unique<Doorkeeper>(
      settings.auth, secret,
      Doorkeeper::World{.trees = listing_trees_ ? *listing_trees_ : *trees_,
                        .store = *store_,
                        .clock = absl::Clock::GetRealClock(),
                        .http = *internet_});
}

absl::StatusOr<std::shared_ptr<grpc::Channel>> LocalServices::Serve(
    std::unique_ptr<grpc::Service> service, const std::string& address) {
  ASSIGN_OR_RETURN(std::unique_ptr<RpcServer> server,
                   RpcServer::Start(*services_.emplace_back(std::move(service)), address));
  return servers_.emplace_back(std::move(server))->InProcessChannel();
}

}  // namespace gramps_mcp
