// What the sections of the account page share.
#pragma once

#include "absl/time/time.h"
#include "gateway/pages/pages.h"

namespace gramps_mcp::gateway {

inline std::string TimeOrNever(int64_t unix_ms) {
  if (unix_ms == 0) return "never";
  return absl::FormatTime("%Y-%m-%d %H:%M UTC", absl::FromUnixMillis(unix_ms), absl::UTCTimeZone());
}

inline Html AccountForm(const v1::AccountPage& page, std::string_view action, const Html& fields) {
  return Html(R"(<form method="post" action="$0"><input type="hidden" name="csrf" value="$1">
<input type="hidden" name="action" value="$2">$3</form>)",
              page.action(), page.csrf(), action, fields);
}

Html ResearchSection(const v1::AccountPage& page);
Html DrawResearchPage(const v1::AccountPage& page);

}  // namespace gramps_mcp::gateway
