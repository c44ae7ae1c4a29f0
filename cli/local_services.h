#pragma once

#include <memory>
#include <optional>

#include "auth-service/auth_server.h"
#include "cli/settings.h"
#include "cli/trees_watch.h"
#include "common/catalog/caller.h"
#include "common/catalog/catalog.h"
#include "gateway/services.h"

namespace gramps_mcp::cli {

// The services that this process runs, and what they depend on.
class LocalServices {
 public:
  // Without an address to listen at they serve this process alone. `clock` and `stop` must outlive
  // them.
  static absl::StatusOr<std::unique_ptr<LocalServices>> Start(const Settings& settings,
                                                              Clock& clock,
                                                              const rpc::StopSignal& stop);

  // In-process channels to these services, and network channels to the others.
  const gateway::Channels& channels() const { return channels_; }

  // Null if no service here needs them.
  const gramps::Trees* trees() const { return trees_.get(); }

  // Where the last service listens, if it does.
  int port() const { return servers_.back()->port(); }

  void ReportNotServing();

  // write-service calls tree-service until it ends, so it ends first.
  ~LocalServices() {
    while (!servers_.empty()) servers_.pop_back();
  }

 private:
  absl::Status OpenTreesAndStore(const Settings& settings, const std::string& secret, Clock& clock);
  void OpenAuthServer(const Settings& settings, const std::string& secret, Clock& clock);
  absl::StatusOr<std::shared_ptr<grpc::Channel>> Serve(std::unique_ptr<grpc::Service> service,
                                                       const RpcSettings& rpc);

  // Each member uses only those above it, so they also stop in the right order.
  std::optional<catalog::CallerSigner> signer_;
  std::unique_ptr<store::Store> store_;
  std::unique_ptr<gramps::Trees> trees_;
  std::unique_ptr<gramps::Trees> listing_trees_;  // With accounts that can list users.
  std::optional<TreesWatch> watch_;
  std::unique_ptr<http::HttpClient> http_client_;
  std::unique_ptr<auth_service::AuthServer> auth_server_;
  std::optional<tree_service::TreeParts> tree_parts_;
  std::unique_ptr<write_service::Inspector> inspector_;
  std::optional<write_service::Writer> writer_;
  std::optional<catalog::Catalog> tree_catalog_;
  std::optional<catalog::Catalog> write_catalog_;
  std::optional<catalog::Catalog> card_catalog_;
  std::vector<std::unique_ptr<grpc::Service>> services_;
  std::vector<std::unique_ptr<rpc::RpcServer>> servers_;
  gateway::Channels channels_;
  std::optional<PeriodicTask> upkeep_;
};

}  // namespace gramps_mcp::cli
