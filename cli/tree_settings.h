#pragma once

#include "cli/settings.h"

namespace gramps_mcp::cli {

// Fills in the trees of GRAMPS_MCP_TREES, each with its variables, and of GRAMPS_MCP_TREES_FILE.
void ReadTrees(Variables& variables, BackendSettings& settings);

// The address of a Gramps Web, without a final slash. An error never shows it, since it may hold a
// password.
absl::StatusOr<std::string> BackendUrl(std::string text);

// Where the Gramps Web may be that has a page or an API at `address`: each folder above it, the
// deepest first. None if it is no web address, or has a password in it.
std::vector<std::string> BackendUrlsWithin(std::string_view address);

// "GRAMPS_MCP_TREE_MY_TREE_" for "my-tree".
std::string VariablePrefix(std::string_view tree_name);

// Adds one of the roles that an operator gives, such as "editor", to `tree`.
absl::Status GiveRole(std::string_view email, std::string_view role, gramps::TreeConfig& tree);

// Maps a backend's URL to the one that people open in a browser, where they differ.
std::map<std::string, std::string> ReadWebUrls(Variables& variables);

}  // namespace gramps_mcp::cli
