#include "common/gramps/backend.h"

#include <random>

#include "absl/time/clock.h"
#include "common/base/log.h"
#include "common/base/text.h"
#include "re2/re2.h"

namespace gramps_mcp {
namespace {

constexpr absl::Duration kLoginSpacing = absl::Milliseconds(1100);
constexpr int kTriesWhenLimited = 8;

absl::StatusOr<ApiDocument> ReadDocument(const std::string& url, Json json) {
  if (!At(json, "paths").is_object()) {
    return absl::UnavailableError(absl::StrCat(url, "/api/openapi.json describes no API."));
  }
  ApiDocument document{.json = std::move(json), .version = kNewestTestedApi};
  document.fields = RecordFields(document.json);
  const std::string& version = Text(At(document.json, "info", "version"));
  if (!RE2::PartialMatch(version, R"(^v?(\d{1,6})\.(\d{1,6}))", &document.version.major,
                         &document.version.minor)) {
    document.warning = absl::StrCat("The version of Gramps Web API at ", url, " is unreadable (",
                                    Quote(version), "). It is used all the same.");
  } else if (document.version < kOldestSupportedApi) {
    return absl::FailedPreconditionError(
        absl::StrCat("Gramps Web API at ", url, " is version ", Quote(version), ". Upgrade it to ",
                     kOldestSupportedApi.ToString(), " or later."));
  } else if (document.version > kNewestTestedApi) {
    document.warning = absl::StrCat("Gramps Web API at ", url, " is version ", Quote(version),
                                    ", newer than the newest tested, ", kNewestTestedApi.ToString(),
                                    ". It is used all the same.");
  }
  return document;
}

}  // namespace

absl::StatusOr<const ApiDocument*> Backend::Document(const Deadline& deadline) {
  if (KnownDocument() != nullptr) return KnownDocument();
  ASSIGN_OR_RETURN(const Slots::Slot turn, fetching_.Take(deadline));
  if (KnownDocument() != nullptr) return KnownDocument();

  const absl::StatusOr<GrampsReply> reply = anonymous_->Send({.path = "/openapi.json"}, deadline);
  if (!reply.ok()) return absl::UnavailableError(reply.status().message());
  absl::StatusOr<Json> json = JsonOf(*reply);
  if (absl::IsNotFound(json.status())) {
    return absl::UnavailableError(absl::StrCat(
        url_, "/api/openapi.json does not exist. Check that this is the address of Gramps Web ",
        kOldestSupportedApi.ToString(), " or later, without /api."));
  }
  if (!json.ok()) return absl::UnavailableError(json.status().message());
  ASSIGN_OR_RETURN(document_, ReadDocument(url_, *std::move(json)));
  if (!document_.warning.empty()) Log(Level::kWarning, document_.warning);
  known_ = &document_;
  return &document_;
}

absl::StatusOr<GrampsReply> Backend::SendInTurn(const GrampsRequest& request,
                                                const Deadline& deadline) {
  for (int tries = 1;; ++tries) {
    RETURN_IF_ERROR(deadline.Sleep(ReserveTurn()));
    ASSIGN_OR_RETURN(GrampsReply reply, anonymous_->Send(request, deadline));
    if (reply.status != 429 || tries == kTriesWhenLimited) return reply;
    // Another process took the turn. A random pause keeps us from meeting it again.
    RETURN_IF_ERROR(
        deadline.Sleep(kLoginSpacing + absl::Milliseconds(std::random_device()() % 700)));
  }
}

absl::Duration Backend::ReserveTurn() {
  const MutexLock lock(mutex_);
  const absl::Time now = absl::Now();
  const absl::Time turn = std::max(now, next_turn_);
  next_turn_ = turn + kLoginSpacing;
  return turn - now;
}

}  // namespace gramps_mcp
