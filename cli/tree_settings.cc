#include "cli/tree_settings.h"

#include <unicode/locid.h>
#include <unicode/unistr.h>

#include "absl/strings/strip.h"
#include "common/base/text.h"
#include "common/base/url.h"
#include "re2/re2.h"

namespace gramps_mcp {
namespace {

std::string InCase(const std::string& text, bool upper) {
  icu::UnicodeString letters = icu::UnicodeString::fromUTF8(text);
  std::string changed;
  return (upper ? letters.toUpper(icu::Locale::getRoot()) : letters.toLower(icu::Locale::getRoot()))
      .toUTF8String(changed);
}

std::string BackendUrl(Variables& variables, const std::string& name,
                       const std::string& otherwise) {
  std::string text = variables.Text(name);
  if (text.empty()) return otherwise;
  while (text.ends_with('/')) text.pop_back();
  const std::optional<Url> url = ParseUrl(text);
  // The value is not shown, since it may hold a password.
  if (!url || (url->scheme != "http" && url->scheme != "https") || !url->user_info.empty() ||
      url->rest.find_first_of("?#") != std::string::npos) {
    variables.Fault(name,
                    "expected an address such as https://tree.example.org, without a user name, "
                    "password or query.");
  } else if (url->rest.ends_with("/api")) {
    variables.Fault(name, "expected the address of Gramps Web without /api at its end.");
  }
  return text;
}

}  // namespace

std::vector<TreeConfig> ReadTrees(Variables& variables) {
  const std::string default_url =
      BackendUrl(variables, "GRAMPS_BACKEND_URL", "http://localhost:5000");
  std::vector<TreeConfig> trees;
  std::map<std::string, std::string> name_by_prefix;
  for (const std::string& name : SplitCommas(variables.Text("GRAMPS_MCP_TREES"))) {
    std::string prefix = absl::StrCat("GRAMPS_MCP_TREE_", InCase(name, true), "_");
    RE2::GlobalReplace(&prefix, R"([^\pL\pN])", "_");
    if (const auto [other, added] = name_by_prefix.emplace(prefix, name); !added) {
      variables.Fault("GRAMPS_MCP_TREES", Quote(other->second), " and ", Quote(name),
                      " would share ", prefix, "USERNAME. Rename one.");
      continue;
    }
    TreeConfig tree{.id = InCase(name, false),
                    .name = name,
                    .url = BackendUrl(variables, prefix + "URL", default_url),
                    .username = variables.Text(prefix + "USERNAME"),
                    .password = variables.Text(prefix + "PASSWORD"),
                    .sync_token = variables.Text(prefix + "TOKEN")};
    tree.origin = tree.sync_token.empty()
                      ? absl::StrCat(prefix, "USERNAME and ", prefix, "PASSWORD")
                      : prefix + "TOKEN";
    for (const auto& [suffix, value] :
         {std::pair("USERNAME", tree.username), std::pair("PASSWORD", tree.password)}) {
      if (!value.empty() || !tree.sync_token.empty()) continue;
      variables.Fault(prefix + suffix,
                      "is required, for the Gramps Web account that reaches the tree ", Quote(name),
                      ".");
    }
    trees.push_back(std::move(tree));
  }
  if (name_by_prefix.empty()) {
    variables.Fault("GRAMPS_MCP_TREES",
                    "is required: a name of your choice for each tree, such as \"Family\".");
  }
  return trees;
}

}  // namespace gramps_mcp
