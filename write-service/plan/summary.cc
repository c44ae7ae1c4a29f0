#include "write-service/plan/summary.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "common/base/text.h"

namespace gramps_mcp::write_service {
namespace {

std::string EscapeMarkdown(std::string_view text) {
  const std::string line = OneLine(text);
  std::string escaped;
  for (size_t i = 0; i < line.size(); ++i) {
    const char next = i + 1 < line.size() ? line[i + 1] : ' ';
    const bool inside_word = i > 0 && absl::ascii_isalnum(line[i - 1]) && absl::ascii_isalnum(next);
    if (absl::StrContains("\\`*[]<>~|$", line[i]) || (line[i] == '_' && !inside_word) ||
        (line[i] == '&' && next != ' ')) {
      escaped += '\\';
    }
    escaped += line[i];
  }
  return escaped;
}

}  // namespace

std::vector<std::string> WarningsOf(const v1::Preview& preview) {
  std::vector<std::string> warnings(preview.warnings().begin(), preview.warnings().end());
  warnings.insert(warnings.end(), preview.cautions().begin(), preview.cautions().end());
  return warnings;
}

std::string Summary(const v1::Plan& plan, std::string_view tree_name) {
  std::string summary = absl::StrCat("Apply these ", plan.previews_size(),
                                     " change(s) to the tree ", EscapeMarkdown(tree_name), "?\n");
  for (int number = 1; const v1::Preview& preview : plan.previews()) {
    absl::StrAppend(&summary, "\n", number++, ". ", EscapeMarkdown(preview.title()));
    const auto list = [&](std::string_view lead, const auto& lines) {
      for (const std::string& line : lines)
        absl::StrAppend(&summary, "\n    - ", lead, EscapeMarkdown(line));
    };
    list("", preview.details());
    list("Also: ", preview.side_effects());
    list("Warning: ", WarningsOf(preview));
  }
  return summary;
}

}  // namespace gramps_mcp::write_service
