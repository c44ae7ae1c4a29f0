#pragma once

#include <compare>
#include <memory>
#include <string>

#include "common/base/semaphore.h"
#include "common/gramps/api.h"
#include "common/gramps/record_fields.h"

namespace gramps_mcp::gramps {

struct ApiVersion {
  int major = 0;
  int minor = 0;

  friend auto operator<=>(const ApiVersion&, const ApiVersion&) = default;
  std::string ToString() const { return absl::StrCat(major, ".", minor); }
};

inline constexpr ApiVersion kOldestSupportedApi{3, 23};  // The first with the query routes we use.
inline constexpr ApiVersion kNewestTestedApi{3, 24};

// A backend's `openapi.json`.
struct ApiDocument {
  Json json;
  RecordFields fields;
  ApiVersion version;
  std::string caveat;  // Set if the version is untested or unreadable.
};

// One Gramps Web installation, which may hold several trees. Safe for concurrent use.
class Backend final : public GrampsApi {
 public:
  // `clock` must outlive this object.
  Backend(std::string url, std::unique_ptr<GrampsApi> anonymous, Clock& clock)
      : url_(std::move(url)), anonymous_(std::move(anonymous)), clock_(clock) {}

  const std::string& url() const { return url_; }

  // Without logging in.
  absl::StatusOr<GrampsReply> Send(const GrampsRequest& request, const Deadline& deadline) override;

  // Fetches the document on first use. Every document lives as long as the process.
  // FAILED_PRECONDITION if the backend is too old, UNAVAILABLE if it cannot be asked.
  absl::StatusOr<const ApiDocument*> Document(const Deadline& deadline);

  // Fetches a known document again, unless that was just done and Gramps has answered ever since.
  // If that fails, the known one stays.
  void LookForUpgrade(const Deadline& deadline);

  // An idle backend is not worth looking at.
  void NoteUse() { used_ = true; }
  bool MayHaveBeenUpgraded() const { return used_ && IsDocumentOld(); }

  // The document, or null if it has not been fetched.
  const ApiDocument* KnownDocument() const { return known_.load(); }

  // Gramps allows one request a second to its token routes, so this spaces them out.
  absl::StatusOr<GrampsReply> SendTokenRequest(const GrampsRequest& request,
                                               const Deadline& deadline);

 private:
  bool IsDocumentOld() const;
  absl::StatusOr<const ApiDocument*> FetchDocument(const Deadline& deadline);
  absl::Status AwaitLoginTurn(const Deadline& deadline);

  const std::string url_;
  const std::unique_ptr<GrampsApi> anonymous_;
  Clock& clock_;
  Semaphore fetching_{1};
  std::atomic<const ApiDocument*> known_ = nullptr;
  std::atomic<int64_t> fresh_until_ms_ = 0;
  std::atomic<bool> used_ = false;
  Semaphore logging_in_{1};
  absl::Time next_login_ = absl::InfinitePast();  // Guarded by `logging_in_`.
};

}  // namespace gramps_mcp::gramps
