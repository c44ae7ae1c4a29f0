// Log lines go to standard error, one per call, whatever the text in them holds.
#pragma once

#include <string_view>

#include "absl/strings/str_cat.h"

namespace gramps_mcp {

enum class Level { kDebug, kInfo, kWarning, kError };

void SetLogLevel(Level level);
bool IsLogged(Level level);
void WriteLog(Level level, std::string_view message);

template <typename... Parts>
void Log(Level level, const Parts&... parts) {
  if (IsLogged(level)) WriteLog(level, absl::StrCat(parts...));
}

}  // namespace gramps_mcp
