#pragma once

#include "common/gramps/query.h"
#include "tree-service/replica/replicas.h"
#include "tree-service/reply_cache.h"

namespace gramps_mcp {

// Everything that tree-service reads from. Safe for concurrent use. All references must outlive it.
class Sources {
 public:
  Sources(const Trees& trees, Store& store, absl::Clock& clock, const ReplicaOptions& options);

 private:
  friend class Reading;

  struct Counters {
    prometheus::Counter& replica;
    prometheus::Counter& cache;
    prometheus::Counter& gramps;
  };

  Replicas replicas_;
  ReplyCache cache_;
  std::map<std::string, Counters> counters_;
};

// One call's reads of one tree, all from the same snapshot. Each is answered by the first that can
// give exactly Gramps' answer: the replica, the cache, or Gramps. It refuses to write.
class Reading {
 public:
  // `sources` and `deadline` must outlive it. The tree must be a configured one.
  Reading(Sources& sources, const std::string& tree, const Deadline& deadline)
      : sources_(sources), tree_(tree), deadline_(deadline) {}

  absl::StatusOr<GrampsReply> Send(const GrampsRequest& request);

  // The handle that each of `names` stands for; see `MatchNames`.
  absl::StatusOr<std::map<std::string, std::string>> FindHandles(
      RecordType type, const std::vector<std::string>& names);

 private:
  // Null if the tree's freshness cannot be established, so that only Gramps may answer.
  const Replica::Footing* footing();

  Sources& sources_;
  const std::string tree_;
  const Deadline& deadline_;
  std::optional<absl::StatusOr<Replica::Footing>> footing_;
};

}  // namespace gramps_mcp
