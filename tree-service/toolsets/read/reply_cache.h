#pragma once

#include <functional>
#include <map>
#include <memory>

#include "common/base/clock.h"
#include "common/base/mutex.h"
#include "common/gramps/api.h"
#include "common/metrics/metrics.h"

namespace gramps_mcp::tree_service::read {

// Keeps Gramps' successful JSON replies for a minute, and lets equal requests in flight share one
// call. Safe for concurrent use.
class ReplyCache {
 public:
  using Ask = std::function<absl::StatusOr<gramps::GrampsReply>()>;

  // `clock` must outlive this object.
  ReplyCache(size_t max_bytes, Clock& clock) : max_bytes_(max_bytes), clock_(clock) {}

  // Whether a route's answer follows from the records alone, so that a tree's version covers it.
  static bool Covers(const gramps::GrampsRequest& request);

  // The reply to `request` for one version of a tree. `ask` is called only if nobody else has.
  absl::StatusOr<gramps::GrampsReply> Get(std::string_view tree, int64_t version,
                                          const gramps::GrampsRequest& request,
                                          const Deadline& deadline, const Ask& ask);

 private:
  struct Entry {
    absl::Time expires;
    size_t bytes = 0;
    // Unset while it is being asked for. Never changes once set.
    std::optional<absl::StatusOr<gramps::GrampsReply>> reply;
    bool abandoned = false;  // Its caller gave up, so those who waited must ask themselves.
  };
  using Entries = std::map<std::string, std::shared_ptr<Entry>>;

  // Another call's finished entry, or else a new one without a reply, which the caller must finish.
  absl::StatusOr<std::shared_ptr<Entry>> AwaitOrBegin(const std::string& key,
                                                      const Deadline& deadline);
  void Finish(const std::string& key, const absl::StatusOr<gramps::GrampsReply>& reply,
              bool abandoned);
  void Trim() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const size_t max_bytes_;
  Clock& clock_;
  prometheus::Gauge& bytes_gauge_ =
      metrics::Gauges("gramps_mcp_cache_bytes", "The memory that cached replies take.").Add({});
  Mutex mutex_;
  Condition finished_;
  Entries entries_ ABSL_GUARDED_BY(mutex_);
  std::multimap<absl::Time, Entries::iterator> by_expiry_ ABSL_GUARDED_BY(mutex_);
  size_t bytes_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace gramps_mcp::tree_service::read
