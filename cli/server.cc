#include <unistd.h>

#include <csignal>
#include <iostream>

#include "cli/commands.h"
#include "cli/first_logins.h"
#include "cli/local_services.h"
#include "common/base/background.h"
#include "common/base/url.h"
#include "common/metrics/metrics.h"
#include "gateway/http/routes.h"
#include "gateway/stdio_transport.h"

namespace gramps_mcp {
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

absl::StatusOr<std::unique_ptr<HttpServer>> Listen(const HostPort& address,
                                                   std::string_view settings,
                                                   HttpServer::Router router) {
  auto server = HttpServer::Start(address.host, address.port, std::move(router));
  if (server.ok()) return server;
  return Invalid(server.status().message(), " See ", settings, ".");
}

HttpServer::Handler RouteMetrics(const httplib::Request& request, httplib::Response& response,
                                 Connection& /*connection*/) {
  if (request.path != "/metrics" || request.method != "GET") {
    Refuse(response, 404, "Metrics are served at /metrics.");
    return nullptr;
  }
  return [&response] { response.set_content(MetricsAsText(), "text/plain; version=0.0.4"); };
}

absl::Status ServeClients(Mode mode, const Settings& settings, const Channels& channels,
                          const std::function<void()>& await_stop, const StopSignal& stop) {
  Services services(channels, settings.backends.http.timeout, stop);
  Dispatcher dispatcher(services, stop);
  if (mode == Mode::kStdio) {
    const std::jthread reader([&] {
      ServeStdio(STDIN_FILENO, STDOUT_FILENO, settings.gateway.api_key, services, dispatcher, stop);
      Termination::Request();
    });
    await_stop();
    return absl::OkStatus();
  }
  const GatewaySettings& gateway = settings.gateway;
  ASSIGN_OR_RETURN(const std::unique_ptr<HttpServer> server,
                   Listen({gateway.host, gateway.port}, "MCP_HOST and MCP_PORT",
                          MakeRouter(gateway.routes, services, dispatcher, stop)));
  Log(Level::kInfo, "Serving MCP at http://", JoinHostPort(gateway.host, server->port()), "/mcp");
  if (settings.auth.guard == Guard::kSignIn) {
    Log(Level::kInfo, "Clients sign in at ", settings.auth.McpUrl());
  }
  await_stop();
  return absl::OkStatus();
}

absl::Status ServeUntilStopped(Mode mode, const Environment& environment) {
  const Termination termination;
  ASSIGN_OR_RETURN(const Settings settings, ReadSettings(mode, environment));
  SetLogLevel(settings.log_level);
  for (const std::string& warning : settings.warnings) Log(Level::kWarning, warning);

  StopSignal stop;
  const std::string address = mode > Mode::kGateway ? settings.rpc.listen : "";
  ASSIGN_OR_RETURN(const std::unique_ptr<LocalServices> local,
                   LocalServices::Start(settings, address, stop));

  std::unique_ptr<HttpServer> metrics;
  if (settings.metrics) {
    ASSIGN_OR_RETURN(metrics, Listen(*settings.metrics, "GRAMPS_MCP_METRICS_LISTEN", RouteMetrics));
    Log(Level::kInfo, "Serving metrics at http://",
        JoinHostPort(settings.metrics->host, metrics->port()), "/metrics");
  }

  absl::Status hopeless;
  std::optional<FirstLogins> logins;
  std::optional<Background> logging_in;
  if (local->trees() != nullptr) {
    logins.emplace(*local->trees(), settings.backends.login_attempts);
    RETURN_IF_ERROR(logins->FindOneThatWorks(Deadline::In(kStartUpCheck)));
    logging_in.emplace(absl::ZeroDuration(), [&](const Deadline& until_stopped) {
      hopeless = logins->TryAll(until_stopped);
      if (!hopeless.ok()) Termination::Request();
      return logins->NextPause();
    });
  }
  const auto await_stop = [&] {
    termination.Await();
    Log(Level::kInfo, "Stopping");
    stop.Raise();
    logging_in.reset();
  };
  if (address.empty()) {
    RETURN_IF_ERROR(ServeClients(mode, settings, local->channels(), await_stop, stop));
  } else {
    Log(Level::kInfo, "Serving gRPC at ",
        JoinHostPort(ParseHostPort(address)->host, local->port()));
    await_stop();
  }
  return hopeless;
}

}  // namespace

int RunServer(Mode mode, const Environment& environment) {
  return ExitStatus(ServeUntilStopped(mode, environment));
}

int ExitStatus(const absl::Status& status) {
  if (status.ok()) return 0;
  std::cerr << status.message() << '\n';
  return 1;
}

}  // namespace gramps_mcp
