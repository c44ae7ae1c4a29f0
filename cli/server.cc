#include <unistd.h>

#include <iostream>

#include "cli/commands.h"
#include "cli/local_services.h"
#include "cli/startup_logins.h"
#include "common/base/periodic_task.h"
#include "common/base/url.h"
#include "common/metrics/metrics.h"
#include "common/port/this_process.h"
#include "gateway/http/loopback_pages.h"
#include "gateway/http/routes.h"
#include "gateway/stdio_transport.h"

namespace gramps_mcp::cli {
namespace {

// How long start-up waits to learn whether the accounts work, before it serves regardless.
constexpr absl::Duration kStartUpCheck = absl::Seconds(5);

absl::StatusOr<std::unique_ptr<gateway::HttpServer>> Listen(
    const HostPort& address, std::string_view settings, gateway::HttpServer::Router router,
    gateway::HttpServer::Observer observer = nullptr) {
  auto server = gateway::HttpServer::Start(address.host, address.port, std::move(router),
                                           std::move(observer), Clock::Real());
  if (server.ok()) return server;
  return Invalid(server.status().message(), " See ", settings, ".");
}

gateway::HttpServer::Handler RouteMetrics(const httplib::Request& request,
                                          httplib::Response& response,
                                          gateway::Connection& /*connection*/) {
  if (request.path != "/metrics" || request.method != "GET") {
    gateway::Refuse(response, 404, "Metrics are served at /metrics.");
    return nullptr;
  }
  return
      [&response] { response.set_content(metrics::MetricsAsText(), "text/plain; version=0.0.4"); };
}

absl::Status ServeClients(Mode mode, const Settings& settings, const gateway::Channels& channels,
                          const std::function<void()>& await_stop, const rpc::StopSignal& stop) {
  gateway::Services services(channels, settings.backends.http.timeout, stop, Clock::Real());
  gateway::Dispatcher dispatcher(services, stop);
  if (mode == Mode::kStdio) {
    gateway::LoopbackPages pages(settings.gateway.routes.checks_credentials, settings.gateway.pages,
                                 settings.storage.data_dir, services, stop);
    const std::jthread reader([&] {
      gateway::ServeStdio(STDIN_FILENO, STDOUT_FILENO, settings.gateway.api_key,
                          std::bind_front(&gateway::LoopbackPages::Url, &pages), services,
                          dispatcher, stop);
      port::RequestTermination();
    });
    await_stop();
    return absl::OkStatus();
  }
  const GatewaySettings& gateway = settings.gateway;
  ASSIGN_OR_RETURN(const std::unique_ptr<gateway::HttpServer> server,
                   Listen({gateway.host, gateway.port}, "MCP_HOST and MCP_PORT",
                          gateway::MakeRouter(gateway.routes, services, dispatcher, stop),
                          gateway::MakeObserver(stop)));
  Log(Level::kInfo, "Serving MCP at http://", JoinHostPort(gateway.host, server->port()), "/mcp");
  if (settings.auth.mode == auth_service::AuthMode::kSignIn) {
    Log(Level::kInfo, "Clients sign in at ", settings.auth.McpUrl());
  }
  await_stop();
  return absl::OkStatus();
}

// The servers of metrics and health checks.
struct Monitoring {
  std::unique_ptr<gateway::HttpServer> metrics;
  std::unique_ptr<rpc::RpcServer> health;
};

absl::StatusOr<Monitoring> StartMonitoring(const Settings& settings) {
  Monitoring started;
  if (const std::optional<HostPort>& at = settings.metrics) {
    ASSIGN_OR_RETURN(started.metrics, Listen(*at, "GRAMPS_MCP_METRICS_LISTEN", RouteMetrics));
    Log(Level::kInfo, "Serving metrics at http://", JoinHostPort(at->host, started.metrics->port()),
        "/metrics");
  }
  if (const std::optional<HostPort>& at = settings.rpc.health) {
    auto health = rpc::RpcServer::Start(nullptr, JoinHostPort(at->host, at->port), std::nullopt);
    if (!health.ok()) return Invalid(health.status().message(), " See GRAMPS_MCP_HEALTH_LISTEN.");
    started.health = *std::move(health);
    Log(Level::kInfo, "Serving health at ", JoinHostPort(at->host, started.health->port()));
  }
  return started;
}

void StartLogging(Mode mode, const Settings& settings) {
  constexpr std::array kNames = {"gramps-mcp",   "gramps-mcp",    "gateway",
                                 "tree-service", "write-service", "auth-service"};
  SetLogLevel(settings.log_level);
  if (settings.json_logs) LogAsJson(kNames[static_cast<int>(mode)]);
  for (const std::string& warning : settings.warnings) Log(Level::kWarning, warning);
}

absl::Status ServeUntilStopped(Mode mode, const Environment& environment) {
  port::BlockTerminationSignals();
  rpc::PrepareRpc();
  ASSIGN_OR_RETURN(Settings settings, ReadSettings(mode, environment));
  StartLogging(mode, settings);

  Clock& clock = Clock::Real();
  rpc::StopSignal stop(clock);
  Monitoring monitoring;  // Declared first, so that metrics are served until the last commit ends.
  ASSIGN_OR_RETURN(const std::unique_ptr<LocalServices> local,
                   LocalServices::Start(settings, clock, stop));
  // The password of a tree that is later removed must not stay behind here.
  settings.backends.trees.clear();
  settings.backends.initial_load = {};

  absl::Status login_failure;
  std::optional<StartupLogins> logins;
  std::optional<PeriodicTask> logging_in;
  if (local->trees() != nullptr) {
    logins.emplace(*local->trees(), settings.backends.login_attempts);
    RETURN_IF_ERROR(logins->Try(Deadline::In(kStartUpCheck, clock)));
    logging_in.emplace(logins->NextPause(), [&](const Deadline& until_stopped) {
      login_failure = logins->Try(until_stopped);
      if (!login_failure.ok()) port::RequestTermination();
      return logins->NextPause();
    });
  }
  ASSIGN_OR_RETURN(monitoring, StartMonitoring(settings));
  const auto await_stop = [&] {
    port::AwaitTermination();
    Log(Level::kInfo, "Stopping");
    logging_in.reset();
    stop.Announce();
    local->ReportNotServing();
    if (monitoring.health) monitoring.health->ReportNotServing();
    clock.Sleep(settings.stop_delay);
    stop.Raise(settings.stop_grace);
  };
  if (const std::optional<HostPort>& at = settings.rpc.listen) {
    Log(Level::kInfo, "Serving gRPC at ", JoinHostPort(at->host, local->port()));
    await_stop();
  } else {
    RETURN_IF_ERROR(ServeClients(mode, settings, local->channels(), await_stop, stop));
  }
  return login_failure;
}

}  // namespace

int RunServer(Mode mode, const Environment& environment) {
  return ExitStatus(ServeUntilStopped(mode, environment));
}

int ExitStatus(const absl::Status& status) {
  if (status.ok()) return 0;
  if (LogsAsJson()) {
    Log(Level::kError, status.message());
  } else {
    std::cerr << status.message() << '\n';
  }
  return 1;
}

}  // namespace gramps_mcp::cli
