#pragma once

#include <map>
#include <string>

#include "common/base/json.h"
#include "common/base/rate_limit.h"
#include "common/base/semaphore.h"
#include "common/http/client.h"
#include "common/http/public_address.h"

namespace gramps_mcp::auth_service {

// Fetches the descriptions that clients publish at their id. Anybody can name the URL, so nothing
// about it is trusted. Safe for concurrent use. The references must outlive it.
class ClientDocuments {
 public:
  ClientDocuments(http::HttpClient& http, http::Resolver resolve, Clock& clock)
      : http_(http), resolve_(std::move(resolve)), clock_(clock) {}

  // A document that names `url` as its id and needs no secret. INVALID_ARGUMENT says why there is
  // none. A fetch counts against `peer`.
  absl::StatusOr<Json> Get(const std::string& url, const std::string& peer,
                           const Deadline& deadline);

 private:
  struct Cached {
    std::string text;
    absl::Time end;
  };

  absl::StatusOr<http::HttpReply> Fetch(const std::string& url, const Deadline& deadline);

  http::HttpClient& http_;
  const http::Resolver resolve_;
  Clock& clock_;
  RateLimit fetches_{"new clients", 20, clock_};
  Semaphore fetching_{8};
  Mutex mutex_;
  std::map<std::string, Cached> cache_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace gramps_mcp::auth_service
