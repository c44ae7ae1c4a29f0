#pragma once

#include "common/catalog/tool.h"
#include "common/gramps/query.h"
#include "tree-service/replica/replicas.h"
#include "tree-service/toolsets/read/reply_cache.h"

namespace gramps_mcp::tree_service::read {

// One call's reads of one tree, all from the same snapshot. Each is answered by the first that can
// give exactly Gramps' answer: the replica, the cache, or Gramps. It refuses to write.
class Reading {
 public:
  // `cache` and `deadline` must outlive it.
  Reading(std::shared_ptr<Replica> replica, ReplyCache& cache, const Deadline& deadline)
      : replica_(std::move(replica)), cache_(cache), deadline_(deadline) {}

  absl::StatusOr<gramps::GrampsReply> Send(const gramps::GrampsRequest& request);

  // The handle that each of `names` stands for; see `MatchNames`.
  absl::StatusOr<std::map<std::string, std::string>> FindHandles(
      model::RecordType type, const std::vector<std::string>& names);

 private:
  // Null if the tree's freshness cannot be established, so that only Gramps may answer.
  const Replica::ReadState* state();
  absl::StatusOr<gramps::GrampsReply> AskGramps(const gramps::GrampsRequest& request);
  void CountAnswerFrom(const char* source) const;

  std::shared_ptr<Replica> replica_;
  ReplyCache& cache_;
  const Deadline& deadline_;
  std::optional<absl::StatusOr<Replica::ReadState>> state_;
};

// Opens readings, which share one cache of replies. Safe for concurrent use.
class Readings {
 public:
  // Both must outlive this object.
  Readings(Replicas& replicas, absl::Clock& clock);

  absl::StatusOr<Reading> Open(const std::string& tree, const Deadline& deadline);

 private:
  Replicas& replicas_;
  ReplyCache cache_;
};

}  // namespace gramps_mcp::tree_service::read
