#include "common/base/log.h"

#include <array>
#include <atomic>
#include <cstdio>

#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/log/log_sink_registry.h"
#include "absl/time/clock.h"
#include "common/base/json.h"
#include "common/base/request_scope.h"
#include "common/base/text.h"

namespace gramps_mcp {
namespace {

constexpr std::array kLevelNames = {"DEBUG", "INFO", "WARNING", "ERROR"};

std::atomic<Level> lowest_logged = Level::kInfo;
std::atomic<const char*> json_service = nullptr;

// gRPC and CHECK write through Abseil.
class LibraryLog final : public absl::LogSink {
 public:
  void Send(const absl::LogEntry& entry) override {
    const absl::LogSeverity severity = entry.log_severity();
    Log(severity >= absl::LogSeverity::kError
            ? Level::kError
            : (severity == absl::LogSeverity::kWarning ? Level::kWarning : Level::kDebug),
        entry.source_basename(), ": ", entry.text_message(), entry.stacktrace());
  }
};

std::string JsonLine(Level level, std::string_view message) {
  Json line = {{"time", absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::Now(), absl::UTCTimeZone())},
               {"level", kLevelNames[static_cast<int>(level)]},
               {"service", json_service.load()},
               {"message", OneLine(message)}};
  if (const RequestScope* request = RequestScope::Current()) {
    line["request_id"] = request->id();
    if (!request->trace_id().empty()) line["trace_id"] = request->trace_id();
  }
  return Dump(line) + '\n';
}

}  // namespace

void SetLogLevel(Level level) { lowest_logged = level; }

void LogAsJson(const char* service) {
  json_service = service;
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kInfinity);
  absl::AddLogSink(new LibraryLog);  // Libraries may log until the process ends.
}

bool LogsAsJson() { return json_service != nullptr; }

bool IsLogged(Level level) { return level >= lowest_logged; }

void WriteLog(Level level, std::string_view message) {
  const std::string line =
      LogsAsJson() ? JsonLine(level, message)
                   : absl::StrCat(UtcTime(absl::Now()), " ", kLevelNames[static_cast<int>(level)],
                                  " ", OneLine(message), "\n");
  std::fwrite(line.data(), 1, line.size(), stderr);
}

}  // namespace gramps_mcp
