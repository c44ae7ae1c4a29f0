// GRAMPS_MCP_TREES_FILE:
// {"trees":[{"id","name","url","username","password","password_file","token"}]}.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/gramps/tree.h"

namespace gramps_mcp::cli {

struct TreesFile {
  std::filesystem::path path;
  std::string default_url;
  std::vector<gramps::TreeConfig> fixed;  // The trees of GRAMPS_MCP_TREES, whose ids are taken.
};

struct TreesRead {
  std::vector<gramps::TreeConfig> trees;  // The fixed ones, then those whose entries are sound.
  std::vector<std::string> faults;        // Each names its entry, and none shows a secret.
  // The files that it came from, each with what would show that it has changed.
  std::vector<std::pair<std::filesystem::path, std::string>> sources;

  bool IsOutdated() const;
};

TreesRead ReadTreesFile(const TreesFile& file);

}  // namespace gramps_mcp::cli
