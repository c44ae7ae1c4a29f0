#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/base/deadline.h"
#include "common/base/json.h"
#include "common/http/client.h"

namespace gramps_mcp::gramps {

// A larger reply fails with RESOURCE_EXHAUSTED and advice to page.
inline constexpr size_t kMaxReplyBytes = 16 << 20;

struct GrampsRequest {
  std::string method = "GET";
  std::string path;                                        // Below `/api`, percent-encoded.
  std::vector<std::pair<std::string, std::string>> query;  // Not encoded.
  std::string body;                                        // JSON.
  std::optional<http::StreamedBody> file;                  // In place of `body`.
  std::string bearer;
  size_t max_reply_bytes = kMaxReplyBytes;

  // A GET, or a POST to the query route of one of the ten types. Anything else may write.
  bool IsRead() const;

  // Whether it asks for a media file, which Gramps may keep elsewhere.
  bool IsForFile() const;
};

struct GrampsReply {
  int status = 0;
  std::string content_type;
  std::string body;
  std::optional<int64_t> total;  // From `X-Total-Count`.
  bool well_formed = false;      // Whether the body is known to be JSON on one line.
  std::string redirect;          // The origin that a redirect names.

  bool ok() const { return status >= 200 && status < 300; }
};

// Gramps Web API. Implementations are safe for concurrent use.
class GrampsApi {
 public:
  virtual ~GrampsApi() = default;

  // Any HTTP answer is a reply, whatever its status. Without one, see `MayHaveArrived`.
  virtual absl::StatusOr<GrampsReply> Send(const GrampsRequest& request,
                                           const Deadline& deadline) = 0;
};

// Whether Gramps may have received a request for which `Send` failed with `failure`. A request that
// surely never left fails with UNAVAILABLE or FAILED_PRECONDITION.
bool MayHaveArrived(const absl::Status& failure);

// Puts a reply that is not the expected one into words: NOT_FOUND for 404, INVALID_ARGUMENT where
// the request was at fault, PERMISSION_DENIED for 401 and 403, and otherwise UNAVAILABLE.
absl::Status ErrorOf(const GrampsReply& reply);

// The JSON of a successful reply, or `ErrorOf` it.
absl::StatusOr<Json> JsonOf(const GrampsReply& reply);

absl::StatusOr<Json> FetchJson(GrampsApi& api, const GrampsRequest& request,
                               const Deadline& deadline);

}  // namespace gramps_mcp::gramps
