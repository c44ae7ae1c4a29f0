#include "write-service/commit/recovery.h"

namespace gramps_mcp::write_service {
namespace {

constexpr absl::Duration kScanInterval = absl::Seconds(2);

}  // namespace

Recovery::Recovery(Committer& committer)
    : scanning_(absl::ZeroDuration(), [this, &committer](const Deadline& /*until_stopped*/) {
        std::erase_if(in_progress_, [](const auto& entry) {
          return entry.second.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
        });
        for (const std::string& tree : committer.UnsettledTrees()) {
          if (in_progress_.contains(tree)) continue;
          in_progress_[tree] =
              std::async(std::launch::async, &Committer::Recover, &committer, tree);
        }
        return kScanInterval;
      }) {}

}  // namespace gramps_mcp::write_service
