#include "cli/tree_settings.h"

#include "absl/strings/strip.h"
#include "common/base/text.h"
#include "common/base/url.h"
#include "re2/re2.h"

namespace gramps_mcp::cli {
namespace {

std::string ReadBackendUrl(Variables& variables, const std::string& name,
                           const std::string& otherwise) {
  const absl::StatusOr<std::string> url = BackendUrl(variables.Text(name, otherwise));
  if (!url.ok()) variables.Fault(name, url.status().message());
  return url.value_or(otherwise);
}

std::string ReadDefaultUrl(Variables& variables) {
  return ReadBackendUrl(variables, "GRAMPS_BACKEND_URL", "http://localhost:5000");
}

std::vector<gramps::TreeConfig> ReadNamedTrees(Variables& variables,
                                               const std::string& default_url) {
  std::vector<gramps::TreeConfig> trees;
  std::map<std::string, std::string> name_by_prefix;
  for (const std::string& name : SplitCommas(variables.Text("GRAMPS_MCP_TREES"))) {
    std::string prefix = absl::StrCat("GRAMPS_MCP_TREE_", UpperCase(name), "_");
    RE2::GlobalReplace(&prefix, R"([^\pL\pN])", "_");
    if (const auto [other, added] = name_by_prefix.emplace(prefix, name); !added) {
      variables.Fault("GRAMPS_MCP_TREES", Quote(other->second), " and ", Quote(name),
                      " would share ", prefix, "USERNAME. Rename one.");
      continue;
    }
    gramps::TreeConfig tree{.id = LowerCase(name),
                            .name = name,
                            .url = ReadBackendUrl(variables, prefix + "URL", default_url),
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
  return trees;
}

}  // namespace

absl::StatusOr<std::string> BackendUrl(std::string text) {
  while (text.ends_with('/')) text.pop_back();
  if (CanonicalUrl(text).empty()) {
    return Invalid(
        "expected an address such as https://tree.example.org, without a user name, password or "
        "query.");
  }
  if (ParseUrl(text).value_or(Url()).rest.ends_with("/api")) {
    return Invalid("expected the address of Gramps Web without /api at its end.");
  }
  return text;
}

std::map<std::string, std::string> ReadWebUrls(Variables& variables) {
  if (variables.Text("GRAMPS_MCP_WEB_URL").empty()) return {};
  return {{ReadDefaultUrl(variables), ReadBackendUrl(variables, "GRAMPS_MCP_WEB_URL", "")}};
}

void ReadTrees(Variables& variables, BackendSettings& settings) {
  const std::string default_url = ReadDefaultUrl(variables);
  settings.trees = ReadNamedTrees(variables, default_url);
  const std::string path = variables.Text("GRAMPS_MCP_TREES_FILE");
  if (path.empty()) {
    if (!settings.trees.empty()) return;
    return variables.Fault("GRAMPS_MCP_TREES",
                           "is required: a name of your choice for each tree, such as \"Family\".");
  }
  settings.file = TreesFile{path, default_url, settings.trees};
  settings.initial_load = ReadTreesFile(*settings.file);
  settings.trees = settings.initial_load.trees;
  if (!settings.trees.empty()) return;
  for (const std::string& fault : settings.initial_load.faults)
    variables.Fault("GRAMPS_MCP_TREES_FILE", fault);
}

}  // namespace gramps_mcp::cli
