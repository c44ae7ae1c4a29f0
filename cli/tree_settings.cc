#include "cli/tree_settings.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "auth-service/membership/email.h"
#include "auth-service/membership/user_roles.h"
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

// "ann@example.org=editor, ben@example.org=guest".
void ReadRoles(Variables& variables, const std::string& name, gramps::TreeConfig& tree) {
  for (const std::string_view entry : SplitCommas(variables.Text(name))) {
    const size_t at = entry.rfind('=');
    const absl::Status given =
        at == std::string_view::npos
            ? Invalid("expected address=role, such as ann@example.org=editor, not ", Quote(entry),
                      ".")
            : GiveRole(entry.substr(0, at), entry.substr(at + 1), tree);
    if (!given.ok()) variables.Fault(name, given.message());
  }
}

std::vector<gramps::TreeConfig> ReadNamedTrees(Variables& variables, const UsualBackend& usual) {
  std::vector<gramps::TreeConfig> trees;
  std::map<std::string, std::string> name_by_prefix;
  for (const std::string& name : SplitCommas(variables.Text("GRAMPS_MCP_TREES"))) {
    const std::string prefix = VariablePrefix(name);
    if (const auto [other, added] = name_by_prefix.emplace(prefix, name); !added) {
      variables.Fault("GRAMPS_MCP_TREES", Quote(other->second), " and ", Quote(name),
                      " would share ", prefix, "USERNAME. Rename one.");
      continue;
    }
    gramps::TreeConfig tree{.id = LowerCase(name),
                            .name = name,
                            .url = ReadBackendUrl(variables, prefix + "URL", usual.url),
                            .username = variables.Text(prefix + "USERNAME"),
                            .password = variables.Text(prefix + "PASSWORD"),
                            .sync_token = variables.Text(prefix + "TOKEN"),
                            .certificates = variables.Certificates(prefix + "CA_FILE")};
    usual.LendCertificates(tree);
    ReadRoles(variables, prefix + "USERS", tree);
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

std::vector<std::string> BackendUrlsWithin(std::string_view address) {
  std::string text(absl::StripAsciiWhitespace(address.substr(0, address.find_first_of("?#"))));
  if (!absl::StrContains(text, "://")) {
    const bool is_local = IsLoopback(ParseUrl("http://" + text).value_or(Url()).authority.host);
    text.insert(0, is_local ? "http://" : "https://");
  }
  std::vector<std::string> urls;
  if (CanonicalUrl(text).empty()) return urls;
  urls.push_back(CanonicalUrl(OriginOf(text)));
  const std::string path = ParseUrl(text).value_or(Url()).rest;
  for (const std::string_view folder : absl::StrSplit(path, '/', absl::SkipEmpty())) {
    if (folder == "api") break;
    urls.push_back(absl::StrCat(urls.back(), "/", folder));
  }
  std::ranges::reverse(urls);
  return urls;
}

std::string VariablePrefix(std::string_view tree_name) {
  std::string prefix = absl::StrCat("GRAMPS_MCP_TREE_", UpperCase(tree_name), "_");
  RE2::GlobalReplace(&prefix, R"([^\pL\pN])", "_");
  return prefix;
}

absl::Status GiveRole(std::string_view email, std::string_view role, gramps::TreeConfig& tree) {
  const std::string address = auth_service::CanonicalEmail(email);
  if (address.empty()) return Invalid(Quote(email), " is no e-mail address.");
  ASSIGN_OR_RETURN(const auto level, auth_service::RoleNamed(absl::StripAsciiWhitespace(role)));
  if (tree.roles.emplace(address, static_cast<int>(level)).second) return absl::OkStatus();
  return Invalid(Quote(address), " is named twice.");
}

std::map<std::string, std::string> ReadWebUrls(Variables& variables) {
  if (variables.Text("GRAMPS_MCP_WEB_URL").empty()) return {};
  return {{ReadDefaultUrl(variables), ReadBackendUrl(variables, "GRAMPS_MCP_WEB_URL", "")}};
}

void ReadTrees(Variables& variables, BackendSettings& settings) {
  const UsualBackend usual{ReadDefaultUrl(variables),
                           variables.Certificates("GRAMPS_BACKEND_CA_FILE")};
  settings.trees = ReadNamedTrees(variables, usual);
  const std::string path = variables.Text("GRAMPS_MCP_TREES_FILE");
  if (path.empty()) {
    if (!settings.trees.empty()) return;
    return variables.Fault("GRAMPS_MCP_TREES",
                           "is required: a name of your choice for each tree, such as \"Family\".");
  }
  settings.file = TreesFile{path, usual, settings.trees};
  settings.initial_load = ReadTreesFile(*settings.file);
  settings.trees = settings.initial_load.trees;
  if (!settings.trees.empty()) return;
  for (const std::string& fault : settings.initial_load.faults)
    variables.Fault("GRAMPS_MCP_TREES_FILE", fault);
}

}  // namespace gramps_mcp::cli
