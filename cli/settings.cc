#include "cli/settings.h"

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "cli/auth_settings.h"
#include "cli/rpc_settings.h"
#include "cli/tree_settings.h"
#include "common/base/text.h"
#include "common/base/url.h"
#include "re2/re2.h"

namespace gramps_mcp::cli {
namespace {

constexpr size_t kShortestSecret = 32;

Level ReadLogLevel(Variables& variables) {
  using enum Level;
  constexpr std::array kLevels = {kInfo, kDebug, kWarning, kWarning, kError, kError};
  return kLevels[variables.Choice("GRAMPS_MCP_LOG_LEVEL",
                                  {"info", "debug", "warning", "warn", "error", "critical"})];
}

// An address that others can reach needs sign-in, keys, or an explicit GRAMPS_MCP_AUTH=off.
void CheckExposure(Variables& variables, const std::string& name, const std::string& host,
                   Settings& settings) {
  if (IsLoopback(host) || settings.auth.mode != auth_service::AuthMode::kOpen) return;
  if (!settings.open_on_purpose) {
    variables.Fault(name, "anyone who can reach ", Quote(host),
                    " could use the trees. Use 127.0.0.1, set up sign-in or GRAMPS_MCP_AUTH=keys, "
                    "or accept that with GRAMPS_MCP_AUTH=off.");
  }
  settings.warnings.push_back(absl::StrCat("Anyone who can reach ", host, " can use the trees."));
}

void ReadGateway(Variables& variables, Mode mode, Settings& settings) {
  GatewaySettings& gateway = settings.gateway;
  gateway.host = variables.Text("MCP_HOST", "127.0.0.1");
  if (mode == Mode::kAllInOne || mode == Mode::kGateway) {
    CheckExposure(variables, "MCP_HOST", gateway.host, settings);
  }
  gateway.pages = ReadListenAddress(variables, "GRAMPS_MCP_PAGES_LISTEN");
  if (mode == Mode::kStdio && gateway.pages)
    CheckExposure(variables, "GRAMPS_MCP_PAGES_LISTEN", gateway.pages->host, settings);
  gateway::RouteOptions& routes = gateway.routes;
  routes.checks_credentials = settings.auth.mode != auth_service::AuthMode::kOpen;
  if (settings.auth.mode == auth_service::AuthMode::kSignIn ||
      !variables.Text("MCP_BASE_URL").empty()) {
    routes.public_url = settings.auth.base_url;
  }
  routes.trusted_proxies = variables.Integer("GRAMPS_MCP_TRUSTED_PROXIES", 0, 0, 10);
  routes.allowed_hosts.push_back(ParseUrl(settings.auth.base_url).value_or(Url()).authority.host);
  for (const std::string& name : SplitCommas(variables.Text("MCP_ALLOWED_HOSTS"))) {
    const std::optional<HostPort> host = ParseHostPort(name);
    if (!host) variables.Fault("MCP_ALLOWED_HOSTS", "expected host names, not ", Quote(name), ".");
    if (host) routes.allowed_hosts.push_back(host->host);
  }
}

StorageSettings ReadStorage(Variables& variables, bool needed) {
  StorageSettings storage{.data_dir = variables.Text("GRAMPS_MCP_DATA_DIR"),
                          .secret = variables.Text("GRAMPS_MCP_SECRET")};
  if (!storage.secret.empty() && storage.secret.size() < kShortestSecret) {
    variables.Fault("GRAMPS_MCP_SECRET", "expected at least ", kShortestSecret,
                    " characters, such as `openssl rand -hex 32` gives.");
  }
  if (const std::string url = variables.Text("MCP_CLIENT_STORAGE_URL"); !url.empty()) {
    absl::StatusOr<store::RedisOptions> redis = store::RedisOptions::FromUrl(url);
    if (!redis.ok()) variables.Fault("MCP_CLIENT_STORAGE_URL", redis.status().message());
    if (redis.ok()) storage.redis = *std::move(redis);
  }
  const std::string password = variables.Text("GRAMPS_MCP_STORAGE_PASSWORD");
  if (storage.redis && !password.empty()) storage.redis->password = password;
  const std::string home = variables.Text("HOME");
  const std::string state =
      variables.Text("XDG_STATE_HOME", home.empty() ? "" : home + "/.local/state");
  if (storage.data_dir.empty() && !state.empty()) storage.data_dir = state + "/gramps-mcp";
  if (needed && storage.data_dir.empty() && (!storage.redis || storage.secret.empty())) {
    variables.Fault("GRAMPS_MCP_DATA_DIR", "is required, since HOME is not set.");
  }
  return storage;
}

// libcurl's own default is a file of the machine that built it.
std::string ReadCaFile(Variables& variables) {
  std::error_code ignored;
  if (std::string given = variables.Text("SSL_CERT_FILE"); !given.empty()) {
    if (!std::filesystem::is_regular_file(given, ignored))
      variables.Fault("SSL_CERT_FILE", Quote(given), " is no file.");
    return given;
  }
  for (const char* bundle :
       {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
        "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (std::filesystem::exists(bundle, ignored)) return bundle;
  }
  return "";
}

void ReadRedisTrust(Variables& variables, const std::string& usual_ca_file,
                    StorageSettings& storage) {
  const std::string name = "GRAMPS_MCP_STORAGE_CA_FILE";
  if (storage.redis) storage.redis->ca_files = {usual_ca_file};
  if (variables.Certificates(name).empty()) return;
  if (!storage.redis || !storage.redis->tls)
    return variables.Fault(name,
                           "has no effect unless MCP_CLIENT_STORAGE_URL starts with rediss://.");
  storage.redis->ca_files.push_back(variables.Text(name));
}

std::vector<std::string> ReadToolsetNames(Variables& variables) {
  const std::string all = absl::StrJoin(catalog::kToolsets, ", ");
  const std::string usual =
      absl::StrJoin(catalog::kToolsets.begin(), catalog::kToolsets.end() - 1, ",");
  std::vector<std::string> toolsets =
      SplitCommas(absl::AsciiStrToLower(variables.Text("GRAMPS_MCP_TOOLSETS", usual)));
  for (const std::string& name : toolsets) {
    if (!absl::c_contains(catalog::kToolsets, name)) {
      variables.Fault("GRAMPS_MCP_TOOLSETS", "expected some of ", all, ", not ", Quote(name), ".");
    }
  }
  return toolsets;
}

tree_service::ReplicaOptions ReadReplicaOptions(Variables& variables, bool may_share_trees,
                                                const std::filesystem::path& data_dir) {
  tree_service::ReplicaOptions options;
  options.enabled = variables.Choice("GRAMPS_MCP_REPLICA", {"on", "off"}) == 0;
  options.preload = variables.Text("GRAMPS_MCP_REPLICA_PRELOAD").empty()
                        ? !may_share_trees
                        : variables.Choice("GRAMPS_MCP_REPLICA_PRELOAD", {"on", "off"}) == 0;
  options.memory =
      size_t{1 << 20} * variables.Integer("GRAMPS_MCP_REPLICA_MEMORY_MB", 1024, 1, 1 << 22);
  if (!data_dir.empty()) options.directory = data_dir / "replicas";
  options.keeps_files = variables.Choice("GRAMPS_MCP_REPLICA_FILES", {"on", "off"}) == 0;
  options.max_staleness =
      variables.Seconds("GRAMPS_MCP_MAX_STALENESS", options.max_staleness, /*least=*/0);
  return options;
}

tree_service::library::OcrOptions ReadOcrOptions(Variables& variables) {
  std::string names = variables.Text("GRAMPS_MCP_OCR_LANGUAGES", "eng");
  std::ranges::replace(names, '+', ',');  // As Tesseract itself joins them.
  tree_service::library::OcrOptions options{SplitCommas(names), variables.Text("TESSDATA_PREFIX")};
  if (absl::EqualsIgnoreCase(names, "off")) options.languages.clear();
  for (const std::string& name : options.languages) {
    if (!RE2::FullMatch(name, R"(\w[\w/-]*)"))
      variables.Fault("GRAMPS_MCP_OCR_LANGUAGES",
                      "expected Tesseract's models, such as eng,frk, or off, not ", Quote(name),
                      ".");
  }
  return options;
}

tree_service::TreeServiceOptions ReadTreeServiceOptions(Variables& variables, Mode mode,
                                                        const Settings& settings) {
  const std::filesystem::path& data_dir = settings.storage.data_dir;
  const std::string usual_model_dir =
      data_dir.empty() ? "" : data_dir / "models" / "all-MiniLM-L6-v2";
  // A tree-service on its own may be one of several, and learns from its calls which trees are its.
  const bool may_share_trees = mode == Mode::kTreeService && settings.backends.trees.size() > 1;
  return {.read_tools = static_cast<tree_service::read::ReadTools>(
              variables.Choice("GRAMPS_MCP_READ_TOOLS", {"core", "all"})),
          .replica = ReadReplicaOptions(variables, may_share_trees, data_dir),
          .web_urls = ReadWebUrls(variables),
          .data_dir = data_dir,
          .ocr = ReadOcrOptions(variables),
          .model = {.folder = variables.Text("GRAMPS_MCP_MODEL_DIR", usual_model_dir),
                    .hub = variables.Text("HF_ENDPOINT", "https://huggingface.co"),
                    .ca_file = settings.backends.http.ca_file}};
}

catalog::CallLimitOptions ReadCallLimits(Variables& variables) {
  catalog::CallLimitOptions limits;
  for (const auto& [name, limit] :
       {std::pair("GRAMPS_MCP_CALLER_CALLS_PER_MINUTE", &limits.caller_per_minute),
        std::pair("GRAMPS_MCP_TREE_CALLS_PER_MINUTE", &limits.tree_per_minute),
        std::pair("GRAMPS_MCP_CALLER_CALLS_AT_ONCE", &limits.caller_at_once),
        std::pair("GRAMPS_MCP_TREE_CALLS_AT_ONCE", &limits.tree_at_once)}) {
    *limit = variables.Integer(name, *limit, 1, 100'000'000);
  }
  return limits;
}

}  // namespace

absl::StatusOr<Settings> ReadSettings(Mode mode, const Environment& environment) {
  Variables variables(environment);
  Settings settings{.log_level = ReadLogLevel(variables)};
  settings.hide_living = variables.Choice("GRAMPS_MCP_LIVING", {"show", "hide"}) != 0;
  variables.Choice("GRAMPS_MCP_IF_MATCH", {"off", "on"});  // The Python server's. It has no effect.
  settings.gateway.port = variables.Integer("MCP_PORT", 8000, 0, 65535);
  ReadAuthSettings(variables, mode, settings);
  ReadGateway(variables, mode, settings);
  settings.rpc = ReadRpc(variables, mode);
  if (mode == Mode::kAuthService && settings.rpc.listen) {
    CheckExposure(variables, "GRAMPS_MCP_RPC_LISTEN", settings.rpc.listen->host, settings);
  }

  const bool hosts_services = mode < Mode::kGateway;
  settings.runs_tree_service =
      mode == Mode::kTreeService || (hosts_services && settings.rpc.tree.empty());
  settings.runs_write_service =
      mode == Mode::kWriteService || (hosts_services && settings.rpc.write.empty());
  settings.runs_auth_service =
      mode == Mode::kAuthService || (hosts_services && settings.rpc.auth.empty());
  const bool needs_trees = settings.NeedsTrees();
  settings.storage = ReadStorage(variables, needs_trees);
  if (settings.runs_auth_service) CheckSignInSettings(variables, settings);
  if (needs_trees) ReadTrees(variables, settings.backends);

  gramps::HttpOptions& http = settings.backends.http;
  http.timeout = variables.Seconds("GRAMPS_MCP_TIMEOUT", http.timeout);
  http.logged_body_bytes = variables.Integer("GRAMPS_MCP_HTTP_LOG_LIMIT", 4000, 0, 1 << 24);
  http.ca_file = ReadCaFile(variables);
  ReadRedisTrust(variables, http.ca_file, settings.storage);
  settings.backends.login_attempts = variables.Integer("GRAMPS_MCP_LOGIN_ATTEMPTS", 8, 1, 10'000);
  settings.metrics = ReadListenAddress(variables, "GRAMPS_MCP_METRICS_LISTEN");
  settings.json_logs = variables.Choice("GRAMPS_MCP_LOG_FORMAT", {"text", "json"}) != 0;
  settings.stop_delay =
      variables.Seconds("GRAMPS_MCP_STOP_DELAY", settings.stop_delay, /*least=*/0);
  settings.stop_grace =
      variables.Seconds("GRAMPS_MCP_STOP_GRACE", settings.stop_grace, /*least=*/0);
  settings.limits = ReadCallLimits(variables);
  settings.reading = ReadTreeServiceOptions(variables, mode, settings);
  settings.toolsets = ReadToolsetNames(variables);
  // Only the services hide the living, so an operator must not rely on setting it for a gateway.
  if (settings.hide_living && !settings.runs_tree_service && !settings.runs_write_service &&
      !settings.runs_auth_service) {
    settings.warnings.emplace_back(
        "GRAMPS_MCP_LIVING has no effect on a gateway. Set it for the services.");
  }
  settings.write.confirmation = static_cast<write_service::Confirmation>(
      variables.Choice("GRAMPS_MCP_CONFIRMATION", {"required", "when-supported"}));
  settings.write.ui = static_cast<write_service::Ui>(
      variables.Choice("GRAMPS_MCP_UI", {"prefab", "prefab-always", "off"}));
  settings.write.takes_uploads = variables.Choice("GRAMPS_MCP_MEDIA_UPLOAD", {"on", "off"}) == 0;
  // Redis keeps them in memory, beside the journals.
  settings.write.upload_room =
      int64_t{1 << 20} *
      variables.Integer("GRAMPS_MCP_UPLOADS_MB", settings.storage.redis ? 256 : 2048, 2, 1 << 20);
  write_service::CommitOptions& commit = settings.write.commit;
  commit.timeout = http.timeout;
  commit.lease = variables.Seconds("GRAMPS_MCP_WRITE_LEASE", commit.lease);
  commit.quiet = variables.Seconds("GRAMPS_MCP_WRITE_QUIET", commit.quiet);

  if (!variables.faults().empty()) return Invalid(absl::StrJoin(variables.faults(), "\n"));
  if (needs_trees) std::ranges::move(variables.Unread(), std::back_inserter(settings.warnings));
  return settings;
}

absl::StatusOr<Settings> ReadOperatorSettings(Environment environment) {
  std::erase_if(environment,
                [](const auto& variable) { return variable.first.starts_with("GRAMPS_MCP_RPC_"); });
  return ReadSettings(Mode::kAllInOne, environment);
}

}  // namespace gramps_mcp::cli
