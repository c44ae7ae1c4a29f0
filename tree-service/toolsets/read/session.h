#pragma once

#include "common/gramps/query.h"
#include "tree-service/replica/replica.h"
#include "tree-service/toolsets/read/reply_cache.h"

namespace gramps_mcp::tree_service::read {

// One call's reads of one tree, all from the same snapshot. Each is answered by the first that can
// give exactly Gramps' answer: the replica, the cache, or Gramps. It refuses to write.
class Session {
 public:
  // Gives the tree's current state, or fails, as `Replica::Use` does. Called at most once.
  using StateSource = std::function<absl::StatusOr<Replica::ReadState>()>;

  // `tree`, `cache` and `deadline` must outlive this object.
  Session(gramps::Tree& tree, StateSource source, ReplyCache& cache, const Deadline& deadline)
      : tree_(tree), source_(std::move(source)), cache_(cache), deadline_(deadline) {}

  absl::StatusOr<gramps::GrampsReply> Send(const gramps::GrampsRequest& request);

  // The handle that each of `names` stands for; see `MatchNames`.
  absl::StatusOr<std::map<std::string, std::string>> FindHandles(
      model::RecordType type, const std::vector<std::string>& names);

 private:
  // Null if the tree's freshness cannot be established, so that only Gramps may answer.
  const Replica::ReadState* state();
  absl::StatusOr<gramps::GrampsReply> AskGramps(const gramps::GrampsRequest& request);
  void CountAnswerFrom(const char* source) const;

  gramps::Tree& tree_;
  StateSource source_;
  ReplyCache& cache_;
  const Deadline& deadline_;
  std::optional<absl::StatusOr<Replica::ReadState>> state_;
};

// Starts a session on a tree. It must be safe for concurrent use.
using OpenSession =
    std::function<absl::StatusOr<Session>(const std::string& tree, const Deadline& deadline)>;

}  // namespace gramps_mcp::tree_service::read
