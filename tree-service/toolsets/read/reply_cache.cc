#include "tree-service/toolsets/read/reply_cache.h"

#include "common/base/text.h"

namespace gramps_mcp::tree_service::read {
namespace {

// Bounds what changes without a trace in the history, such as the server's settings.
constexpr absl::Duration kReplyLifetime = absl::Minutes(1);
constexpr size_t kBytesPerEntry = 400;

// The search index may lag behind the tree, and the others change without it.
constexpr std::string_view kUncachedRoutes[] = {"/search/", "/tasks/", "/bookmarks/",
                                                "/name-groups/", "/trees/"};

}  // namespace

bool ReplyCache::Covers(const gramps::GrampsRequest& request) {
  return std::ranges::none_of(kUncachedRoutes,
                              [&](auto route) { return request.path.starts_with(route); });
}

absl::StatusOr<gramps::GrampsReply> ReplyCache::Get(std::string_view tree, int64_t version,
                                                    const gramps::GrampsRequest& request,
                                                    const Deadline& deadline, const Ask& ask) {
  const std::string key = absl::StrCat(UrlEncode(tree), " ", version, " ", request.method, " ",
                                       WithQuery(request.path, request.query), " ", request.body);
  ASSIGN_OR_RETURN(const std::shared_ptr<Entry> entry, AwaitOrBegin(key, deadline));
  if (entry->reply) return *entry->reply;
  absl::StatusOr<gramps::GrampsReply> reply = ask();
  Finish(key, reply, /*abandoned=*/!reply.ok() && !deadline.Check().ok());
  return reply;
}

absl::StatusOr<std::shared_ptr<ReplyCache::Entry>> ReplyCache::AwaitOrBegin(
    const std::string& key, const Deadline& deadline) {
  const MutexLock lock(mutex_);
  while (true) {
    Trim();
    std::shared_ptr<Entry>& slot = entries_[key];
    if (!slot) return slot = std::make_shared<Entry>(clock_.TimeNow() + kReplyLifetime);
    std::shared_ptr<Entry> entry = slot;
    while (!entry->reply) {
      RETURN_IF_ERROR(deadline.Check());
      finished_.Wait(mutex_, deadline);
    }
    if (!entry->abandoned) return entry;
  }
}

void ReplyCache::Finish(const std::string& key, const absl::StatusOr<gramps::GrampsReply>& reply,
                        bool abandoned) {
  const MutexLock lock(mutex_);
  const auto place = entries_.find(key);
  Entry& entry = *place->second;
  entry.reply = reply;
  entry.abandoned = abandoned;
  entry.bytes = kBytesPerEntry + key.size() + (reply.ok() ? reply->body.size() : 0);
  finished_.NotifyAll();
  if (!reply.ok() || reply->status != 200 || !reply->well_formed || entry.bytes > max_bytes_ / 4) {
    entries_.erase(place);
    return;
  }
  bytes_ += entry.bytes;
  by_expiry_.emplace(entry.expires, place);
  Trim();
}

void ReplyCache::Trim() {
  const absl::Time now = clock_.TimeNow();
  while (!by_expiry_.empty() && (bytes_ > max_bytes_ || by_expiry_.begin()->first <= now)) {
    bytes_ -= by_expiry_.begin()->second->second->bytes;
    entries_.erase(by_expiry_.begin()->second);
    by_expiry_.erase(by_expiry_.begin());
  }
  bytes_gauge_.Set(static_cast<double>(bytes_));
}

}  // namespace gramps_mcp::tree_service::read
