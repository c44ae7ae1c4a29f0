#include "cli/trees_watch.h"

#include "common/base/log.h"
#include "common/base/text.h"
#include "common/metrics/metrics.h"

namespace gramps_mcp::cli {
namespace {

constexpr absl::Duration kTreesFilePollInterval = absl::Seconds(1);

void ShowTreeCount(const LoadedTrees& read) {
  metrics::Gauges("gramps_mcp_trees", "The trees being served.")
      .Add({})
      .Set(static_cast<double>(read.trees.size()));
}

}  // namespace

TreesWatch::TreesWatch(TreesFile file, LoadedTrees first, Apply apply)
    : file_(std::move(file)), last_(std::move(first)), apply_(std::move(apply)) {
  // At start-up there is no earlier list to fall back on, so the valid entries are served.
  Report("The other trees are served.");
  ShowTreeCount(last_);
  polling_.emplace(kTreesFilePollInterval, [this](const Deadline& /*until_stopped*/) {
    Poll();
    return kTreesFilePollInterval;
  });
}

void TreesWatch::Poll() {
  if (!last_.IsOutdated()) return;
  last_ = ReadTreesFile(file_);
  if (last_.faults.empty()) {
    apply_(last_.trees);
    ShowTreeCount(last_);
  }
  Report("The trees stay as they were.");
}

void TreesWatch::Report(std::string_view if_faulty) const {
  metrics::Gauges("gramps_mcp_trees_file_ok", "0 while GRAMPS_MCP_TREES_FILE has a fault.")
      .Add({})
      .Set(last_.faults.empty() ? 1 : 0);
  for (const std::string& fault : last_.faults) {
    Log(Level::kError, "GRAMPS_MCP_TREES_FILE: ", fault, " ", if_faulty);
  }
  if (!last_.faults.empty()) return;
  Log(Level::kInfo, "Read ", Counted(last_.trees.size() - file_.fixed.size(), "tree", "trees"),
      " from ", file_.path.string());
}

}  // namespace gramps_mcp::cli
