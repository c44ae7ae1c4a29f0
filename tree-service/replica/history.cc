#include "tree-service/replica/history.h"

namespace gramps_mcp::tree_service {
namespace {

// Past these, reads would wait too long for the replica to catch up.
constexpr int64_t kMaxEntriesToFollow = 500;
constexpr size_t kMaxRecordsToFollow = 3000;

struct HistoryPage {
  Json entries;
  int64_t count;
};

absl::StatusOr<HistoryPage> FetchHistory(gramps::GrampsApi& api, int64_t page, int64_t size,
                                         const Deadline& deadline) {
  const gramps::GrampsRequest request{
      .path = "/transactions/history/",
      .query = {{"sort", "-id"}, {"page", absl::StrCat(page)}, {"pagesize", absl::StrCat(size)}}};
  ASSIGN_OR_RETURN(gramps::GrampsReply reply, api.Send(request, deadline));
  // Gramps makes a tree's history tables at the first request, and of two at once one fails.
  if (reply.status == 500) {
    ASSIGN_OR_RETURN(reply, api.Send(request, deadline));
  }
  ASSIGN_OR_RETURN(Json entries, gramps::JsonOf(reply));
  if (!entries.is_array() || !reply.total) {
    return absl::UnavailableError("Gramps' history came without its X-Total-Count.");
  }
  return HistoryPage{std::move(entries), *reply.total};
}

}  // namespace

absl::StatusOr<int64_t> CountHistory(gramps::GrampsApi& api, const Deadline& deadline) {
  constexpr int64_t kPastTheEnd = 2'000'000'000;
  ASSIGN_OR_RETURN(const HistoryPage page, FetchHistory(api, kPastTheEnd, 1, deadline));
  return page.count;
}

absl::StatusOr<std::optional<std::set<model::RecordKey>>> ReadHistory(gramps::GrampsApi& api,
                                                                      HistoryPosition& position,
                                                                      int64_t count,
                                                                      const Deadline& deadline) {
  HistoryPage page{.count = count};
  // More entries may come while we ask.
  while (page.count - position.count != std::ssize(page.entries)) {
    const int64_t fresh = page.count - position.count;
    if (fresh <= 0 || fresh > kMaxEntriesToFollow) return std::nullopt;
    absl::StatusOr<HistoryPage> newest = FetchHistory(api, 1, fresh, deadline);
    if (absl::IsResourceExhausted(newest.status())) return std::nullopt;
    RETURN_IF_ERROR(newest.status());
    if (std::ssize(newest->entries) != fresh) return std::nullopt;
    page = *std::move(newest);
  }
  std::set<model::RecordKey> touched;
  for (const Json& entry : json::Items(page.entries)) {
    // An import or a repair leaves an entry that names nothing.
    if (json::Items(json::At(entry, "changes")).empty() ||
        json::Integer(json::At(entry, "id")) <= position.newest_id) {
      return std::nullopt;
    }
    for (const Json& change : json::Items(json::At(entry, "changes"))) {
      if (const std::optional<model::RecordType> type =
              model::RecordTypeNamed(json::Text(json::At(change, "obj_class")))) {
        touched.insert({*type, json::Text(json::At(change, "obj_handle"))});
      }
    }
  }
  if (touched.size() > kMaxRecordsToFollow) return std::nullopt;
  if (!page.entries.empty())
    position = {page.count, json::Integer(json::At(page.entries.front(), "id"))};
  return touched;
}

}  // namespace gramps_mcp::tree_service
