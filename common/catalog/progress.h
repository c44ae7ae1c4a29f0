// The failure of a tool whose preparations are still under way. The gateway reports their progress
// to the client, and calls the tool again for a while.
#pragma once

#include <optional>
#include <string>

#include "absl/strings/cord.h"
#include "common/base/status.h"
#include "gramps_mcp/v1/catalog.pb.h"

namespace gramps_mcp::catalog {

inline constexpr std::string_view kProgressPayload = "gramps_mcp.v1.Progress";

// `what` is under way, such as "The tree is being loaded".
inline absl::Status NotYet(std::string_view what, double share_done) {
  v1::Progress progress;
  progress.set_percent(static_cast<int>(100 * share_done));
  progress.set_message(absl::StrCat(what, ": ", progress.percent(), "% done."));
  absl::Status status = absl::UnavailableError(progress.message() + " Try again shortly.");
  status.SetPayload(kProgressPayload, absl::Cord(std::string_view(progress.SerializeAsString())));
  return status;
}

inline std::optional<v1::Progress> ProgressIn(const absl::Status& status) {
  const std::optional<absl::Cord> payload = status.GetPayload(kProgressPayload);
  if (v1::Progress progress; payload && progress.ParseFromString(*payload)) return progress;
  return std::nullopt;
}

}  // namespace gramps_mcp::catalog
