#include "common/base/log.h"

#include <array>
#include <atomic>
#include <cstdio>

#include "absl/time/clock.h"
#include "common/base/text.h"

namespace gramps_mcp {
namespace {

constexpr std::array kLevelNames = {"DEBUG", "INFO", "WARNING", "ERROR"};

std::atomic<Level> lowest_logged = Level::kInfo;

}  // namespace

void SetLogLevel(Level level) { lowest_logged = level; }

bool IsLogged(Level level) { return level >= lowest_logged; }

void WriteLog(Level level, std::string_view message) {
  const std::string line = absl::StrCat(
      UtcTime(absl::Now()), " ", kLevelNames[static_cast<int>(level)], " ", OneLine(message), "\n");
  std::fwrite(line.data(), 1, line.size(), stderr);
}

}  // namespace gramps_mcp
