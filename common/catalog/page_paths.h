// The routes of the pages on which people review and look back on changes. auth-service guards
// them, write-service fills them and the gateway serves them.
#pragma once

#include "common/base/json.h"
#include "common/base/text.h"
#include "gramps_mcp/v1/upload.pb.h"

namespace gramps_mcp::catalog {

inline constexpr char kAccountPath[] = "/account";
inline constexpr char kReviewPath[] = "/review";
inline constexpr char kReviewCallPath[] = "/review/call";
inline constexpr char kUndoPath[] = "/undo";

// Needs no sign-in: the secret in its query says whose files it takes.
inline constexpr char kUploadPath[] = "/upload";
inline constexpr char kUploadSecretField[] = "to";
inline constexpr int64_t kMaxUploadBytes = 64 << 20;
inline constexpr size_t kUploadPartBytes = 1 << 20;  // Of each part but the last.

// As the upload address and `upload_files` both give it.
inline Json UploadAsJson(const v1::Upload& upload) {
  return {{"upload", upload.id()},
          {"name", upload.name()},
          {"type", upload.type()},
          {"size", upload.size()}};
}

inline constexpr char kNotFromOurPages[] =
    "This request did not come from one of this server's own pages, so nothing was changed.";

// In the query of a review page: asks anew who is at the browser.
inline constexpr char kOtherAccountField[] = "other_account";

inline std::string ReviewPathOf(const std::string& card_id) {
  return WithQuery(kReviewPath, {{"card", card_id}});
}

// A path as a link from one of these pages, which also works where a proxy adds a prefix.
inline std::string AsRelative(std::string_view path) { return std::string(path.substr(1)); }

}  // namespace gramps_mcp::catalog
