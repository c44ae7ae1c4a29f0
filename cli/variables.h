#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "common/base/status.h"

namespace gramps_mcp::cli {

using Environment = std::map<std::string, std::string, std::less<>>;

Environment ProcessEnvironment();

// A small file of settings, without a byte order mark. The error names the file.
absl::StatusOr<std::string> ReadTextFile(const std::filesystem::path& file);

// A file of certificates in PEM form.
absl::StatusOr<std::string> ReadCertificates(const std::filesystem::path& file);

// Reads lines of NAME=value, with optional `export`, quotes and comments. Nothing is expanded.
// An error names the line but never shows it, since it may hold a password.
absl::StatusOr<Environment> ParseEnvFile(std::string_view text);
absl::StatusOr<Environment> ReadEnvFile(const std::filesystem::path& file);

// The lines that `ParseEnvFile` reads as `environment`, whose values hold no line break.
std::string FormatEnvFile(const Environment& environment);

// Typed reading of settings. Values are trimmed, and an empty one is unset. A wrong one yields the
// default and is noted, so that all faults can be reported together.
class Variables {
 public:
  explicit Variables(Environment environment) : environment_(std::move(environment)) {}

  std::string Text(const std::string& name, std::string_view otherwise = "");
  int Integer(const std::string& name, int otherwise, int low, int high);
  absl::Duration Seconds(const std::string& name, absl::Duration otherwise, double least = 0.1);

  // The certificates in the file that the variable names, if it does.
  std::string Certificates(const std::string& name);

  // The index of the value among `choices`, ignoring case. The first is the default.
  int Choice(const std::string& name, const std::vector<std::string_view>& choices);

  template <typename... Parts>
  void Fault(const std::string& name, const Parts&... expected) {
    faults_.push_back(absl::StrCat(name, ": ", expected...));
  }

  const std::vector<std::string>& faults() const { return faults_; }

  // A line for each variable that looks like one of ours, and that nothing has read.
  std::vector<std::string> Unread() const;

 private:
  const Environment environment_;
  std::set<std::string> read_;
  std::vector<std::string> faults_;
};

}  // namespace gramps_mcp::cli
