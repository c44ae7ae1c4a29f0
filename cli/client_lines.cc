#include "cli/client_lines.h"

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "common/base/json.h"
#include "re2/re2.h"

namespace gramps_mcp::cli {

std::string ShellLine(const std::vector<std::string>& words) {
  return absl::StrJoin(words, " ", [](std::string* line, const std::string& word) {
    *line += RE2::FullMatch(word, R"([\w@%+=:,./-]+)")
                 ? word
                 : absl::StrCat("'", absl::StrReplaceAll(word, {{"'", R"('\'')"}}), "'");
  });
}

std::string ClientLines(const std::vector<std::string>& command) {
  const std::vector<std::string> arguments(command.begin() + 1, command.end());
  const Json entry = {{"command", command.front()}, {"args", arguments}};
  Json named = entry;
  named["name"] = "gramps";
  return absl::StrFormat(
      R"(Claude Code:
  claude mcp add --scope user gramps -- %s

VS Code:
  code --add-mcp %s

Gemini CLI:
  gemini mcp add --scope user gramps %s -- %s

Claude Desktop (in claude_desktop_config.json), Cursor and LM Studio (in mcp.json):
  %s

claude.ai and ChatGPT need a public address with sign-in: see docs/clients.md.
)",
      ShellLine(command), ShellLine({Dump(named)}), ShellLine({command.front()}),
      ShellLine(arguments), Dump({{"mcpServers", {{"gramps", entry}}}}));
}

}  // namespace gramps_mcp::cli
