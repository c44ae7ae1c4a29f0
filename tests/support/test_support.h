// What many tests share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <filesystem>
#include <string>

#include "absl/log/check.h"
#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "common/base/clock.h"
#include "common/base/crypto.h"
#include "common/base/json.h"

namespace gramps_mcp {

using nlohmann::literals::operator""_json;  // NOLINT(google-global-names-in-headers)
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

inline absl::Status StatusOf(const absl::Status& status) { return status; }
template <typename T>
const absl::Status& StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

MATCHER(IsOk, "is OK") {
  *result_listener << StatusOf(arg);
  return StatusOf(arg).ok();
}

MATCHER_P(FailsWith, text, "") {
  *result_listener << StatusOf(arg);
  return !StatusOf(arg).ok() && absl::StrContains(StatusOf(arg).message(), text);
}

template <typename T>
T Must(absl::StatusOr<T> result) {
  CHECK_OK(result.status());
  return *std::move(result);
}

// Stands still until it is advanced. Sleeping advances it, so that no test waits.
class TestClock final : public Clock {
 public:
  absl::Time TimeNow() override { return absl::FromUnixMillis(now_ms_); }
  void SleepUntil(absl::Time time, const std::stop_token& stop) override {
    if (!stop.stop_requested())
      now_ms_ += absl::ToInt64Milliseconds(absl::Ceil(time - TimeNow(), absl::Milliseconds(1)));
  }

 private:
  std::atomic<int64_t> now_ms_ = absl::ToUnixMillis(absl::Now());
};

class TempDir {
 public:
  TempDir() { std::filesystem::create_directory(path_); }
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir() { std::filesystem::remove_all(path_); }

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / ("gramps-mcp-" + RandomHex(8));
};

}  // namespace gramps_mcp
