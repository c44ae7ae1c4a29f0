#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "auth-service/options.h"
#include "cli/trees_file.h"
#include "cli/variables.h"
#include "common/base/log.h"
#include "common/base/url.h"
#include "common/catalog/call_limits.h"
#include "common/gramps/http_api.h"
#include "common/gramps/tree.h"
#include "common/rpc/transport.h"
#include "common/store/redis_connection.h"
#include "gateway/http/route_options.h"
#include "tree-service/service.h"
#include "write-service/writer.h"

namespace gramps_mcp::cli {

// What a process runs. The order matters: those before `kGateway` may host the services, and those
// after it are one service.
enum class Mode { kAllInOne, kStdio, kGateway, kTreeService, kWriteService, kAuthService };

struct GatewaySettings {
  std::string host;
  int port = 0;
  gateway::RouteOptions routes;
  std::optional<HostPort> pages;  // For stdio: where to serve the pages, if not on loopback.
  std::string api_key;            // For stdio, which has no headers.
};

// A service with a target runs elsewhere; one without runs in this process.
struct RpcSettings {
  std::optional<HostPort> listen;  // Only for a service that runs on its own.
  std::optional<HostPort> health;
  std::optional<rpc::RpcTls> tls;
  std::string tree;
  std::string write;
  std::string auth;
};

struct StorageSettings {
  std::filesystem::path data_dir;
  std::optional<store::RedisOptions> redis;
  std::string secret;  // Empty: the one generated in `data_dir`.
};

struct BackendSettings {
  std::vector<gramps::TreeConfig> trees;

  std::optional<TreesFile> file;
  LoadedTrees initial_load;  // Of `file`.
  gramps::HttpOptions http;
  int login_attempts = 0;
};

struct Settings {
  bool ChecksCredentials() const {
    return runs_auth_service && auth.mode != auth_service::AuthMode::kOpen;
  }
  bool NeedsTrees() const { return runs_tree_service || runs_write_service || ChecksCredentials(); }

  bool runs_tree_service = false;
  bool runs_write_service = false;
  bool runs_auth_service = false;

  Level log_level = Level::kInfo;
  bool json_logs = false;
  absl::Duration stop_delay;  // Lets a load balancer learn of a stop before it happens.
  absl::Duration stop_grace = absl::Seconds(2);
  catalog::CallLimitOptions limits;
  auth_service::AuthOptions auth;
  bool open_on_purpose = false;  // GRAMPS_MCP_AUTH=off: the operator accepts an open server.
  std::optional<HostPort> metrics;
  GatewaySettings gateway;
  RpcSettings rpc;
  StorageSettings storage;
  BackendSettings backends;
  std::vector<std::string> toolsets;
  bool hide_living = false;
  tree_service::TreeServiceOptions reading;
  write_service::WriteOptions write;
  std::vector<std::string> warnings;
};

// INVALID_ARGUMENT has a line for each wrong setting, with its name and what is expected.
absl::StatusOr<Settings> ReadSettings(Mode mode, const Environment& environment);

// The same for commands that go to the trees and the Store themselves, wherever the services run.
absl::StatusOr<Settings> ReadOperatorSettings(Environment environment);

}  // namespace gramps_mcp::cli
