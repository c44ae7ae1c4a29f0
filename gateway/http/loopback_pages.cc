#include "gateway/http/loopback_pages.h"

#include <fstream>

#include "common/base/log.h"

namespace gramps_mcp::gateway {
namespace {

constexpr char kLoopbackAddress[] = "127.0.0.1";
constexpr absl::Duration kLinkMayBeOpenFor = absl::Hours(12);

}  // namespace

LoopbackPages::LoopbackPages(bool checks_credentials, const std::optional<HostPort>& address,
                             const std::filesystem::path& data_dir, Services& services,
                             const rpc::StopSignal& stop)
    : address_(address.value_or(HostPort{kLoopbackAddress, 0})),
      ports_folder_(data_dir.empty() || address ? "" : data_dir / "review-ports"),
      router_(MakePagesRouter(
          {.is_published = !IsLoopback(address_.host), .checks_credentials = checks_credentials},
          services, stop)),
      observer_(MakeObserver(stop)),
      clock_(services.clock()) {
  const MutexLock lock(mutex_);
  if (address) Listen(address->port).IgnoreError();  // `Url` tries again, and reports.
  std::error_code ignored;
  for (const auto& file : std::filesystem::directory_iterator(ports_folder_, ignored)) {
    int port = 0;
    int64_t last_link = 0;
    if (!(std::ifstream(file.path()) >> port >> last_link)) continue;
    if (clock_.TimeNow() < absl::FromUnixSeconds(last_link) + kLinkMayBeOpenFor) {
      Listen(port).IgnoreError();  // Most likely the process that took it is still running.
    } else {
      std::filesystem::remove(file.path(), ignored);
    }
  }
}

absl::Status LoopbackPages::Listen(int port) {
  ASSIGN_OR_RETURN(std::unique_ptr<HttpServer> server,
                   HttpServer::Start(address_.host, port, router_, observer_, clock_));
  Log(Level::kInfo, "Serving pages at http://", kLoopbackAddress, ":", server->port(), "/account");
  servers_.push_back(std::move(server));
  return absl::OkStatus();
}

absl::StatusOr<std::string> LoopbackPages::Url() {
  const MutexLock lock(mutex_);
  if (servers_.empty())
    RETURN_IF_ERROR(
        Prefixed(Listen(address_.port), "Nothing was written: the review page cannot be served. "));
  const int port = servers_.front()->port();
  if (!ports_folder_.empty()) {
    std::error_code ignored;  // The link then works until the process ends.
    std::filesystem::create_directory(ports_folder_, ignored);
    std::ofstream(ports_folder_ / absl::StrCat(port))
        << port << ' ' << absl::ToUnixSeconds(clock_.TimeNow());
  }
  return absl::StrCat("http://", kLoopbackAddress, ":", port);
}

}  // namespace gramps_mcp::gateway
