// Failures are returned, with a message that says what happened and what to do next.
#pragma once

#include "absl/status/status.h"         // IWYU pragma: export
#include "absl/status/status_macros.h"  // IWYU pragma: export
#include "absl/status/statusor.h"       // IWYU pragma: export
#include "absl/strings/str_cat.h"       // IWYU pragma: export

namespace gramps_mcp {

// An INVALID_ARGUMENT status whose message is `parts` joined.
template <typename... Parts>
absl::Status Invalid(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

// `status` with `parts` put before its message. An OK status stays OK.
template <typename... Parts>
absl::Status Prefixed(const absl::Status& status, const Parts&... parts) {
  return {status.code(), absl::StrCat(parts..., status.message())};
}

}  // namespace gramps_mcp
