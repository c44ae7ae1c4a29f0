// Log lines go to standard error, one per call, whatever the text in them holds.
#pragma once

#include <string_view>

#include "absl/strings/str_cat.h"

namespace gramps_mcp {

enum class Level { kDebug, kInfo, kWarning, kError };

void SetLogLevel(Level level);

// Makes each line a JSON object from now on. Call it at most once. `service` is a literal.
void LogAsJson(const char* service);
bool LogsAsJson();

// The level of the line that each call logs. JSON logs go to a collector, which wants those lines;
// a person at a terminal does not.
inline Level LevelOfCalls() { return LogsAsJson() ? Level::kInfo : Level::kDebug; }

bool IsLogged(Level level);
void WriteLog(Level level, std::string_view message);

template <typename... Parts>
void Log(Level level, const Parts&... parts) {
  if (IsLogged(level)) WriteLog(level, absl::StrCat(parts...));
}

}  // namespace gramps_mcp
