#pragma once

#include "common/gramps/query.h"
#include "common/tools/tool.h"
#include "tree-service/replica/replicas.h"
#include "tree-service/reply_cache.h"
#include "tree-service/view/view.h"

namespace gramps_mcp {

// One call's reads of one tree, all from the same snapshot. Each is answered by the first that can
// give exactly Gramps' answer: the replica, the cache, or Gramps. It refuses to write.
class Reading {
 public:
  // `cache` and `deadline` must outlive it.
  Reading(std::shared_ptr<Replica> replica, ReplyCache& cache, const Deadline& deadline)
      : replica_(std::move(replica)), cache_(cache), deadline_(deadline) {}

  absl::StatusOr<GrampsReply> Send(const GrampsRequest& request);

  // The handle that each of `names` stands for; see `MatchNames`.
  absl::StatusOr<std::map<std::string, std::string>> FindHandles(
      RecordType type, const std::vector<std::string>& names);

 private:
  // Null if the tree's freshness cannot be established, so that only Gramps may answer.
  const Replica::Footing* footing();
  absl::StatusOr<GrampsReply> AskGramps(const GrampsRequest& request);
  void CountAnswerFrom(const char* source) const;

  std::shared_ptr<Replica> replica_;
  ReplyCache& cache_;
  const Deadline& deadline_;
  std::optional<absl::StatusOr<Replica::Footing>> footing_;
};

// How long a prompt or a resource, which cannot tell of its progress, waits for a tree to load.
inline constexpr absl::Duration kPatienceWithoutProgress = absl::Seconds(20);

// Everything that tree-service reads from. Safe for concurrent use. All references must outlive it.
class Sources {
 public:
  Sources(const Trees& trees, Store& store, absl::Clock& clock, const ReplicaOptions& options);

  absl::StatusOr<Reading> Open(const std::string& tree, const Deadline& deadline);

  // The tree as this caller may see it. Fails as `Replica::AwaitSnapshot` does.
  absl::StatusOr<SharedView> OpenView(const Call& call, const std::string& tree,
                                      absl::Duration patience);
  // The gateway calls a tool again while the tree loads, so this waits only a moment.
  absl::StatusOr<SharedView> OpenView(const ToolCall& call) {
    return OpenView(call.call, call.tree, absl::Seconds(1));
  }

  const Trees& trees() const { return trees_; }
  Store& store() const { return store_; }

 private:
  const Trees& trees_;
  Store& store_;
  Replicas replicas_;
  ReplyCache cache_;
};

}  // namespace gramps_mcp
