#include <unistd.h>

#include <csignal>
#include <iostream>

#include "cli/commands.h"
#include "cli/first_logins.h"
#include "cli/local_services.h"
#include "common/base/periodic_task.h"
#include "common/base/url.h"
#include "common/metrics/metrics.h"
#include "gateway/http/routes.h"
#include "gateway/stdio_transport.h"

namespace gramps_mcp::cli {
namespace {

// How long start-up waits to learn whether the accounts work, before it serves regardless.
constexpr absl::Duration kStartUpCheck = absl::Seconds(5);

// Signals go to no thread but the one that waits for them.
class Termination {
 public:
  Termination() {
    std::signal(SIGPIPE, SIG_IGN);
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGTERM);
    sigaddset(&signals_, SIGINT);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
  }

  static void Request() { kill(getpid(), SIGTERM); }

  void Await() const {
    int signal = 0;
    sigwait(&signals_, &signal);
  }

 private:
  sigset_t signals_{};
};

absl::StatusOr<std::unique_ptr<gateway::HttpServer>> Listen(
    const HostPort& address, std::string_view settings, gateway::HttpServer::Router router,
    gateway::HttpServer::Observer observer = nullptr) {
  auto server = gateway::HttpServer::Start(address.host, address.port, std::move(router),
                                           std::move(observer), absl::Clock::GetRealClock());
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
  gateway::Services services(channels, settings.backends.http.timeout, stop,
                             absl::Clock::GetRealClock());
  gateway::Dispatcher dispatcher(services, stop);
  if (mode == Mode::kStdio) {
    const std::jthread reader([&] {
      gateway::ServeStdio(STDIN_FILENO, STDOUT_FILENO, settings.gateway.api_key, services,
                          dispatcher, stop);
      Termination::Request();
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
  if (settings.auth.guard == auth_service::Guard::kSignIn) {
    Log(Level::kInfo, "Clients sign in at ", settings.auth.McpUrl());
  }
  await_stop();
  return absl::OkStatus();
}

// The ports for those who watch the process.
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
  const Termination termination;
  rpc::PrepareRpc();
  ASSIGN_OR_RETURN(const Settings settings, ReadSettings(mode, environment));
  StartLogging(mode, settings);

  rpc::StopSignal stop(absl::Clock::GetRealClock());
  Monitoring monitoring;  // It outlasts the services, whose last commits are worth watching.
  ASSIGN_OR_RETURN(const std::unique_ptr<LocalServices> local,
                   LocalServices::Start(settings, stop));

  absl::Status hopeless;
  std::optional<FirstLogins> logins;
  std::optional<PeriodicTask> logging_in;
  if (local->trees() != nullptr) {
    logins.emplace(*local->trees(), settings.backends.login_attempts);
    RETURN_IF_ERROR(logins->Try(Deadline::In(kStartUpCheck)));
    logging_in.emplace(logins->NextPause(), [&](const Deadline& until_stopped) {
      hopeless = logins->Try(until_stopped);
      if (!hopeless.ok()) Termination::Request();
      return logins->NextPause();
    });
  }
  ASSIGN_OR_RETURN(monitoring, StartMonitoring(settings));
  const auto await_stop = [&] {
    termination.Await();
    Log(Level::kInfo, "Stopping");
    logging_in.reset();
    stop.Announce();
    local->ReportNotServing();
    if (monitoring.health) monitoring.health->ReportNotServing();
    absl::SleepFor(settings.stop_delay);
    stop.Raise(settings.stop_grace);
  };
  if (const std::optional<HostPort>& at = settings.rpc.listen) {
    Log(Level::kInfo, "Serving gRPC at ", JoinHostPort(at->host, local->port()));
    await_stop();
  } else {
    RETURN_IF_ERROR(ServeClients(mode, settings, local->channels(), await_stop, stop));
  }
  return hopeless;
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
