#include "tree-service/replica/history.h"

#include "absl/strings/str_format.h"
#include "common/gramps/history.h"

namespace gramps_mcp::tree_service {
namespace {

// Past these, reads would wait too long for the replica to catch up.
constexpr int64_t kMaxEntriesToFollow = 500;
constexpr size_t kMaxRecordsToFollow = 3000;
constexpr absl::Duration kLongestFetch = absl::Seconds(10);

struct HistoryPage {
  Json entries;
  int64_t count;
};

absl::StatusOr<HistoryPage> FetchNewest(gramps::GrampsApi& api, int64_t size,
                                        const Deadline& deadline) {
  ASSIGN_OR_RETURN(
      const gramps::GrampsReply reply,
      api.Send({.path = gramps::kHistoryPath,
                .query = {{"sort", "-id"}, {"page", "1"}, {"pagesize", absl::StrCat(size)}}},
               deadline.Within(kLongestFetch)));
  ASSIGN_OR_RETURN(Json entries, gramps::JsonOf(reply));
  if (!entries.is_array() || !reply.total) {
    return absl::UnavailableError("Gramps' history came without its X-Total-Count.");
  }
  return HistoryPage{std::move(entries), *reply.total};
}

}  // namespace

absl::StatusOr<HistoryMark> MarkHistory(gramps::GrampsApi& api, int64_t count,
                                        const Deadline& deadline) {
  if (count == 0) return HistoryMark();
  ASSIGN_OR_RETURN(
      const Json entries,
      gramps::FetchJson(
          api,
          {.path = gramps::kHistoryPath,
           .query = {{"sort", "id"}, {"page", absl::StrCat(count)}, {"pagesize", "1"}}},
          deadline.Within(kLongestFetch)));
  for (const Json& entry : json::Items(entries)) {
    if (const Json& time = json::At(entry, "timestamp"); time.is_number())
      return HistoryMark{count, time.get<double>()};
  }
  return absl::AbortedError("Gramps' history has been cut.");
}

absl::StatusOr<bool> HasMark(gramps::GrampsApi& api, const HistoryMark& mark,
                             const Deadline& deadline) {
  if (mark.count == 0) return true;
  constexpr double kRounding = 0.00001;
  const auto count_before = [&](double time) {
    return gramps::CountHistory(api, {{"before", absl::StrFormat("%.6f", time)}}, deadline);
  };
  ASSIGN_OR_RETURN(const int64_t earlier, count_before(mark.time - kRounding));
  ASSIGN_OR_RETURN(const int64_t with_it, count_before(mark.time + kRounding));
  return earlier == mark.count - 1 && with_it == mark.count;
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
    absl::StatusOr<HistoryPage> newest = FetchNewest(api, fresh, deadline);
    if (gramps::IsTooMuch(newest.status(), deadline)) return std::nullopt;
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
