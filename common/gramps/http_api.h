#pragma once

#include <memory>
#include <string>

#include "common/gramps/api.h"

namespace gramps_mcp::gramps {

struct HttpOptions {
  absl::Duration timeout = absl::Seconds(50);  // For each request; clients give up at 60.
  std::string ca_file;                         // The authorities that HTTPS trusts.
  size_t logged_body_bytes = 4000;             // At level DEBUG.
};

// Talks to the Gramps Web at `url`, without logging in and without following redirects.
std::unique_ptr<GrampsApi> MakeHttpApi(std::string url, HttpOptions options);

}  // namespace gramps_mcp::gramps
