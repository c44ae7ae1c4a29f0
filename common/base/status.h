// Failures are returned, with a message that says what happened and what to do next.
#pragma once

#include "absl/status/status.h"    // IWYU pragma: export
#include "absl/status/statusor.h"  // IWYU pragma: export
#include "absl/strings/str_cat.h"  // IWYU pragma: export

// Returns from the calling function unless the `absl::Status` is OK.
#define RETURN_IF_ERROR(...)                                                       \
  do {                                                                             \
    if (absl::Status returned_ = (__VA_ARGS__); !returned_.ok()) return returned_; \
  } while (false)

// Gives the value of an `absl::StatusOr` to `target`, which may be a declaration, or else returns
// its status from the calling function.
#define ASSIGN_OR_RETURN(target, ...) \
  ASSIGN_OR_RETURN_VIA(NAME_FOR_LINE(__LINE__), target, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations.
#define ASSIGN_OR_RETURN_VIA(result, target, ...)      \
  auto result = (__VA_ARGS__);                         \
  if (!result.ok()) return std::move(result).status(); \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
#define NAME_FOR_LINE(line) NAME_FOR_NUMBER(line)
#define NAME_FOR_NUMBER(number) result_of_line_##number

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
