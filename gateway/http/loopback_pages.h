#pragma once

#include <filesystem>

#include "common/base/url.h"
#include "gateway/http/routes.h"

namespace gramps_mcp::gateway {

// Serves the review and activity pages on loopback for a process that speaks MCP over stdio, from
// the moment that a link is first needed. Safe for concurrent use.
//
// Desktop clients restart us often. Each port is noted in a file, so that the next process can
// listen there again while a link may still be open.
class LoopbackPages {
 public:
  // With an `address`, such as a container needs, it listens only there. The links name its port on
  // loopback all the same. `data_dir` may be empty. The references must outlive this object.
  LoopbackPages(bool checks_credentials, const std::optional<HostPort>& address,
                const std::filesystem::path& data_dir, Services& services,
                const rpc::StopSignal& stop);

  // Starts to listen, if it has not yet.
  absl::StatusOr<std::string> Url();

 private:
  absl::Status Listen(int port) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const HostPort address_;
  const std::filesystem::path ports_folder_;
  const HttpServer::Router router_;
  const HttpServer::Observer observer_;
  Clock& clock_;
  Mutex mutex_;
  std::vector<std::unique_ptr<HttpServer>> servers_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace gramps_mcp::gateway
