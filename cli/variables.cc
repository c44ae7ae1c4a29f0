#include "cli/variables.h"

#include <fstream>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/base/text.h"
#include "common/port/this_process.h"
#include "re2/re2.h"

namespace gramps_mcp::cli {

Environment ProcessEnvironment() {
  Environment environment;
  for (const std::string_view entry : port::EnvironmentEntries()) {
    environment.insert(absl::StrSplit(entry, absl::MaxSplits('=', 1)));
  }
  return environment;
}

absl::StatusOr<std::string> ReadCertificates(const std::filesystem::path& file) {
  ASSIGN_OR_RETURN(std::string text, ReadTextFile(file));
  if (absl::StrContains(text, "-----BEGIN CERTIFICATE-----")) return text;
  return Invalid(Quote(file.string()), " holds no certificate in PEM form.");
}

absl::StatusOr<Environment> ParseEnvFile(std::string_view text) {
  static const LazyRE2 kAssignment = {
      R"re((?:export\s+)?([\pL_][\pL\d_]*)\s*=(?:\s*"((?:[^"\\]|\\.)*)"|\s*'([^']*)'|(\s*[^\s"'#].*?|#.*?)?)(?:\s+#.*)?)re"};
  Environment environment;
  for (int number = 1;
       std::string_view line : absl::StrSplit(absl::StripPrefix(text, "\uFEFF"), '\n')) {
    line = absl::StripAsciiWhitespace(line);
    std::string name, escaped, literal, bare;
    if (RE2::FullMatch(line, *kAssignment, &name, &escaped, &literal, &bare)) {
      RE2::GlobalReplace(&escaped, R"(\\(["\\]))", R"(\1)");
      environment[name] = absl::StrCat(escaped, literal, absl::StripAsciiWhitespace(bare));
    } else if (!line.empty() && !line.starts_with('#')) {
      return Invalid("line ", number, " is not NAME=value in UTF-8, with any quotes closed.");
    }
    ++number;
  }
  return environment;
}

// Compose reads such a file too, and expands a $ unless it is in single quotes.
std::string FormatEnvFile(const Environment& environment) {
  std::string text;
  for (const auto& [name, value] : environment) {
    if (RE2::FullMatch(value, R"([\w@%+=:,./-]*)")) {
      absl::StrAppend(&text, name, "=", value, "\n");
    } else if (!absl::StrContains(value, '\'')) {
      absl::StrAppend(&text, name, "='", value, "'\n");
    } else {
      absl::StrAppend(&text, name, "=\"",
                      absl::StrReplaceAll(value, {{"\\", "\\\\"}, {"\"", "\\\""}}), "\"\n");
    }
  }
  return text;
}

absl::StatusOr<std::string> ReadTextFile(const std::filesystem::path& file) {
  constexpr size_t kLargestFile = 16 << 20;
  std::ifstream stream(file);
  std::error_code ignored;
  if (!stream || std::filesystem::is_directory(file, ignored))
    return Invalid(file.string(), " cannot be read.");
  std::string text;
  for (std::array<char, 4096> block{}; stream.read(block.data(), block.size()).gcount() > 0;) {
    text.append(block.data(), stream.gcount());
    if (text.size() > kLargestFile)
      return Invalid(file.string(), " is larger than ", kLargestFile >> 20, " MB.");
  }
  return std::string(absl::StripPrefix(text, "\uFEFF"));
}

absl::StatusOr<Environment> ReadEnvFile(const std::filesystem::path& file) {
  ASSIGN_OR_RETURN(const std::string text, ReadTextFile(file));
  absl::StatusOr<Environment> environment = ParseEnvFile(text);
  RETURN_IF_ERROR(Prefixed(environment.status(), file.string(), ": "));
  return environment;
}

std::string Variables::Text(const std::string& name, std::string_view otherwise) {
  read_.insert(name);
  const auto variable = environment_.find(name);
  const std::string_view value =
      variable == environment_.end() ? "" : absl::StripAsciiWhitespace(variable->second);
  return std::string(value.empty() ? otherwise : value);
}

int Variables::Integer(const std::string& name, int otherwise, int low, int high) {
  const std::string text = Text(name, absl::StrCat(otherwise));
  if (int value = 0; absl::SimpleAtoi(text, &value) && value >= low && value <= high) return value;
  Fault(name, "expected a whole number from ", low, " to ", high, ", not ", Quote(text), ".");
  return otherwise;
}

absl::Duration Variables::Seconds(const std::string& name, absl::Duration otherwise, double least) {
  const std::string text = Text(name, absl::StrCat(absl::ToDoubleSeconds(otherwise)));
  if (double value = 0; absl::SimpleAtod(text, &value) && value >= least && value <= 3600) {
    return absl::Seconds(value);
  }
  Fault(name, "expected seconds from ", least, " to 3600, not ", Quote(text), ".");
  return otherwise;
}

std::string Variables::Certificates(const std::string& name) {
  if (Text(name).empty()) return "";
  const absl::StatusOr<std::string> certificates = ReadCertificates(Text(name));
  if (!certificates.ok()) Fault(name, certificates.status().message());
  return certificates.value_or("");
}

int Variables::Choice(const std::string& name, const std::vector<std::string_view>& choices) {
  const std::string text = Text(name, choices.front());
  const auto choice = std::ranges::find(choices, absl::AsciiStrToLower(text));
  if (choice != choices.end()) return static_cast<int>(choice - choices.begin());
  Fault(name, "expected one of ", absl::StrJoin(choices, ", "), ", not ", Quote(text), ".");
  return 0;
}

std::vector<std::string> Variables::Unread() const {
  std::vector<std::string> lines;
  for (const auto& [name, value] : environment_) {
    // Kubernetes adds variables such as GRAMPS_MCP_PORT_8000_TCP for each Service.
    if (!name.starts_with("GRAMPS_MCP_") || value.empty() || read_.contains(name) ||
        RE2::PartialMatch(name, "_PORT($|_)|_SERVICE_HOST$")) {
      continue;
    }
    lines.push_back(absl::StrCat(name, " is set but not used.",
                                 DidYouMean(name, {read_.begin(), read_.end()})));
  }
  return lines;
}

}  // namespace gramps_mcp::cli
