#include "common/rpc/transport.h"

#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/security/tls_credentials_options.h>

#include <cstdlib>

#include "common/base/json.h"

namespace gramps_mcp::rpc {
namespace {

namespace tls_api = grpc::experimental;

constexpr int kMaxMessageBytes = 64 << 20;

// A client resolves its target again only when a connection ends, so ending them finds new servers.
constexpr int kMaxConnectionAgeMs = 60'000;
constexpr int kPingIntervalMs = 10'000;
constexpr int kCertificateReloadSeconds = 30;

grpc::ChannelArguments ChannelSettings() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  return arguments;
}

std::string ServiceConfig(Balancing balancing) {
  // The default ring of 1,024 points divides trees among a dozen servers too unevenly.
  const Json policy = balancing == Balancing::kByAffinity
                          ? Json{{"ring_hash_experimental",
                                  {{"requestHashHeader", kAffinityHeader}, {"minRingSize", 4096}}}}
                          : Json{{"round_robin", Json::object()}};
  return Dump({{"loadBalancingConfig", Json::array({policy})}});
}

std::shared_ptr<tls_api::FileWatcherCertificateProvider> Certificates(const RpcTls& tls) {
  return std::make_shared<tls_api::FileWatcherCertificateProvider>(
      tls.key_file, tls.certificate_file, tls.authority_file, kCertificateReloadSeconds);
}

// gRPC 1.78, the newest that conda-forge has for arm64, lacks the calls that replace these.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
std::shared_ptr<grpc::ChannelCredentials> ChannelCredentials(const RpcTls& tls) {
  tls_api::TlsChannelCredentialsOptions options;
  options.set_certificate_provider(Certificates(tls));
  options.watch_root_certs();
  options.watch_identity_key_cert_pairs();
  return tls_api::TlsCredentials(options);
}

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> ServerCredentials(
    const std::optional<RpcTls>& tls) {
  if (!tls) return grpc::InsecureServerCredentials();
  const auto certificates = Certificates(*tls);
  RETURN_IF_ERROR(Prefixed(certificates->ValidateCredentials(), "GRAMPS_MCP_RPC_TLS_CERT: "));
  tls_api::TlsServerCredentialsOptions options(certificates);
  options.watch_root_certs();
  options.watch_identity_key_cert_pairs();
  options.set_cert_request_type(GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  return tls_api::TlsServerCredentials(options);
}
#pragma GCC diagnostic pop

}  // namespace

void PrepareRpc() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread runs yet.
  setenv("GRPC_EXPERIMENTAL_RING_HASH_SET_REQUEST_HASH_KEY", "true", /*replace=*/1);
}

std::shared_ptr<grpc::Channel> OpenChannel(const std::string& target, Balancing balancing,
                                           bool keepalive, const std::optional<RpcTls>& tls) {
  grpc::ChannelArguments arguments = ChannelSettings();
  arguments.SetServiceConfigJSON(ServiceConfig(balancing));
  arguments.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 1000);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, 3000);  // Really the time to connect.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  if (keepalive) {
    arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kPingIntervalMs);
    arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kPingIntervalMs);
    arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  }
  if (!tls) return grpc::CreateCustomChannel(target, grpc::InsecureChannelCredentials(), arguments);
  if (!tls->server_name.empty()) arguments.SetSslTargetNameOverride(tls->server_name);
  return grpc::CreateCustomChannel(target, ChannelCredentials(*tls), arguments);
}

absl::StatusOr<std::unique_ptr<RpcServer>> RpcServer::Start(grpc::Service* service,
                                                            const std::string& address,
                                                            const std::optional<RpcTls>& tls) {
  auto started = std::make_unique<RpcServer>();
  grpc::EnableDefaultHealthCheckService(true);
  grpc::ServerBuilder builder;
  if (service != nullptr) {
    builder.RegisterService(service);
  } else {
    builder.RegisterCallbackGenericService(&started->placeholder_);
  }
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  // With the default of two, a busy server starts and ends a thread for most calls.
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, 32);
  // Statistics, and within a process compression too, would only cost time.
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  if (address.empty()) {
    builder.AddChannelArgument(GRPC_ARG_MINIMAL_STACK, 1);
  } else {
    ASSIGN_OR_RETURN(const auto credentials, ServerCredentials(tls));
    builder.AddListeningPort(address, credentials, &started->port_);
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS, kMaxConnectionAgeMs);
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                               kPingIntervalMs / 2);
  }
  started->server_ = builder.BuildAndStart();
  if (started->server_) return started;
  return absl::UnavailableError(absl::StrCat("Cannot listen on ", address, ". Is it in use?"));
}

RpcServer::~RpcServer() {
  if (server_) server_->Shutdown();
}

std::shared_ptr<grpc::Channel> RpcServer::InProcessChannel() {
  grpc::ChannelArguments arguments = ChannelSettings();
  arguments.SetInt(GRPC_ARG_MINIMAL_STACK, 1);
  return server_->InProcessChannel(arguments);
}

void RpcServer::ReportNotServing() { server_->GetHealthCheckService()->SetServingStatus(false); }

}  // namespace gramps_mcp::rpc
