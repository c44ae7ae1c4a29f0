#include "common/base/rate_limit.h"

#include "common/base/text.h"

namespace gramps_mcp {
namespace {

constexpr size_t kMaxKeys = 20'000;
constexpr std::string_view kRetryAfterPayload = "gramps-mcp/retry-after";

}  // namespace

absl::Status RateLimit::Take(const std::string& key) {
  const absl::Time now = clock_.TimeNow();
  const MutexLock lock(mutex_);
  // Forgetting favours a flood, but refusing newcomers would let it lock everybody out.
  if (full_at_.size() >= kMaxKeys) full_at_.clear();
  absl::Time& full_at = full_at_[key];
  const absl::Time next = std::max(full_at, now) + cost_;
  const absl::Duration excess = next - now - absl::Minutes(1);
  if (excess <= absl::ZeroDuration()) {
    full_at = next;
    return absl::OkStatus();
  }
  return TooMany(what_, absl::ToInt64Seconds(absl::Ceil(excess, absl::Seconds(1))));
}

absl::Status TooMany(std::string_view what, int64_t retry_seconds) {
  absl::Status refusal = absl::ResourceExhaustedError(absl::StrCat(
      "Too many ", what, ". Try again in ", Counted(retry_seconds, "second", "seconds"), "."));
  refusal.SetPayload(kRetryAfterPayload, absl::Cord(absl::AlphaNum(retry_seconds).Piece()));
  return refusal;
}

std::string RetryAfter(const absl::Status& failure) {
  return std::string(failure.GetPayload(kRetryAfterPayload).value_or(absl::Cord("5")));
}

}  // namespace gramps_mcp
