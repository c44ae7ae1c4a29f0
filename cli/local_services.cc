#include "cli/local_services.h"

#include "auth-service/membership/member_list.h"
#include "auth-service/service.h"
#include "cli/storage.h"
#include "common/rpc/catalog_rpc.h"
#include "tree-service/service.h"
#include "write-service/service.h"

namespace gramps_mcp::cli {
namespace {

constexpr absl::Duration kUpkeepInterval = absl::Seconds(2);
constexpr absl::Duration kLongestUpkeep = absl::Seconds(10);

}  // namespace

absl::StatusOr<std::unique_ptr<LocalServices>> LocalServices::Start(const Settings& settings,
                                                                    Clock& clock,
                                                                    const rpc::StopSignal& stop) {
  auto owner = std::make_unique<LocalServices>();
  LocalServices& local = *owner;
  const bool needs_trees = settings.NeedsTrees();
  std::string secret;
  if (needs_trees || settings.runs_auth_service) {
    ASSIGN_OR_RETURN(secret, LoadSecret(settings.storage));
    local.signer_.emplace(secret, settings.hide_living);
  }
  if (needs_trees) RETURN_IF_ERROR(local.OpenTreesAndStore(settings, secret, clock));

  const RpcSettings& rpc = settings.rpc;
  const auto tree_ids = std::bind_front(&gramps::Trees::Ids, local.trees_.get());
  gateway::Channels& channels = local.channels_;
  if (settings.ChecksCredentials()) local.OpenAuthServer(settings, secret, clock);
  if (settings.runs_auth_service) {
    ASSIGN_OR_RETURN(channels.auth, local.Serve(auth_service::MakeAuthService(
                                                    local.auth_server_.get(), *local.signer_, stop),
                                                rpc));
  }
  if (settings.runs_tree_service) {
    catalog::Catalog& catalog =
        local.tree_catalog_.emplace(tree_ids, settings.toolsets, clock, settings.limits);
    tree_service::TreeParts& parts =
        local.tree_parts_.emplace(*local.trees_, *local.store_, clock, settings.reading);
    parts.RegisterTools(catalog);
    channels.call_tree_tool =
        std::bind_front(rpc::CallToolDirectly, std::cref(catalog), std::cref(*local.signer_));
    ASSIGN_OR_RETURN(
        channels.tree,
        local.Serve(tree_service::MakeTreeService(parts, catalog, *local.signer_, stop), rpc));
  } else if (!rpc.tree.empty()) {
    channels.tree =
        rpc::OpenChannel(rpc.tree, rpc::Balancing::kByAffinity, /*keepalive=*/true, rpc.tls);
  }
  if (settings.runs_write_service) {
    local.inspector_ = write_service::MakeInspector(channels.tree);
    write_service::Writer& writer = local.writer_.emplace(*local.trees_, *local.store_,
                                                          *local.inspector_, clock, settings.write);
    catalog::Catalog& catalog =
        local.write_catalog_.emplace(tree_ids, settings.toolsets, clock, settings.limits);
    const write_service::Cards cards(writer, secret);
    write_service::RegisterTools(cards, catalog);
    catalog::Catalog& card_tools =
        local.card_catalog_.emplace(tree_ids, settings.toolsets, clock, settings.limits);
    write_service::RegisterCardTools(cards, card_tools);
    ASSIGN_OR_RETURN(channels.write,
                     local.Serve(write_service::MakeWriteService(cards, catalog, card_tools,
                                                                 *local.signer_, stop),
                                 rpc));
  }
  if (needs_trees) {
    local.upkeep_.emplace(kUpkeepInterval, [&local](const Deadline& until_stopped) {
      local.trees_->LookForUpgrades(until_stopped.Within(kLongestUpkeep));
      if (local.auth_server_) local.auth_server_->FollowTrees();
      return kUpkeepInterval;
    });
  }
  if (rpc.listen) return owner;
  if (!channels.auth)
    channels.auth =
        rpc::OpenChannel(rpc.auth, rpc::Balancing::kRoundRobin, /*keepalive=*/true, rpc.tls);

  if (!channels.write)
    channels.write =
        rpc::OpenChannel(rpc.write, rpc::Balancing::kRoundRobin, /*keepalive=*/false, rpc.tls);
  return owner;
}

void LocalServices::ReportNotServing() {
  for (const std::unique_ptr<rpc::RpcServer>& server : servers_) server->ReportNotServing();
}

absl::Status LocalServices::OpenTreesAndStore(const Settings& settings, const std::string& secret,
                                              Clock& clock) {
  ASSIGN_OR_RETURN(store_, OpenStore(settings.storage, clock));
  if (const absl::Status writable = CheckWritable(settings.storage, *store_); !writable.ok())
    Log(Level::kError, "Nothing can be changed or kept for now. ", writable.message());
  for (const std::string& risk : store_->Risks().value_or(std::vector<std::string>()))
    Log(Level::kWarning, risk);
  const BackendSettings& backends = settings.backends;
  trees_ = OpenTrees(backends.trees, backends.http, *store_, clock, secret);
  if (settings.ChecksCredentials()) {
    listing_trees_ = OpenTrees(auth_service::ForListingUsers(backends.trees), backends.http,
                               *store_, clock, secret);
  }
  if (backends.file) {
    watch_.emplace(*backends.file, backends.initial_load,
                   [this](const std::vector<gramps::TreeConfig>& trees) {
                     trees_->Configure(trees);
                     if (listing_trees_)
                       listing_trees_->Configure(auth_service::ForListingUsers(trees));
                   });
  }
  return absl::OkStatus();
}

void LocalServices::OpenAuthServer(const Settings& settings, const std::string& secret,
                                   Clock& clock) {
  http_client_ = http::MakeHttpClient(settings.backends.http.ca_file);
  auth_server_ = std::make_unique<auth_service::AuthServer>(
      settings.auth, secret,
      auth_service::AuthServer::Dependencies{
          .trees = *listing_trees_, .store = *store_, .clock = clock, .http = *http_client_});
}

absl::StatusOr<std::shared_ptr<grpc::Channel>> LocalServices::Serve(
    std::unique_ptr<grpc::Service> service, const RpcSettings& rpc) {
  absl::StatusOr<std::unique_ptr<rpc::RpcServer>> server = rpc::RpcServer::Start(
      services_.emplace_back(std::move(service)).get(),
      rpc.listen ? JoinHostPort(rpc.listen->host, rpc.listen->port) : "", rpc.tls);
  if (absl::IsUnavailable(server.status()))
    return Invalid(server.status().message(), " See GRAMPS_MCP_RPC_LISTEN.");
  RETURN_IF_ERROR(server.status());
  return servers_.emplace_back(*std::move(server))->InProcessChannel();
}

}  // namespace gramps_mcp::cli
