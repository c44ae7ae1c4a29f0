#pragma once

#include <functional>

#include "cli/trees_file.h"
#include "common/base/periodic_task.h"

namespace gramps_mcp::cli {

// While it lives, passes on the trees of the file whenever it, or a password file, has changed. A
// file with any fault is reported and changes nothing.
class TreesWatch {
 public:
  using Apply = std::function<void(const std::vector<gramps::TreeConfig>&)>;

  // `first` is what the process started with.
  TreesWatch(TreesFile file, LoadedTrees first, Apply apply);

 private:
  void Poll();
  void Report(std::string_view if_faulty) const;

  const TreesFile file_;
  LoadedTrees last_;
  const Apply apply_;
  std::optional<PeriodicTask> polling_;
};

}  // namespace gramps_mcp::cli
