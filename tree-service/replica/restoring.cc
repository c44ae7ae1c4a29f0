#include "tree-service/replica/restoring.h"

#include <future>

#include "common/gramps/history.h"

namespace gramps_mcp::tree_service {
namespace {

// An edit that left no history, as one in desktop Gramps, still makes its record one of the newest.
constexpr size_t kNewestCompared = 10;

// What has happened in Gramps since a mark.
struct News {
  int64_t history_count = 0;
  Snapshot::Edits edits;
  std::vector<SharedRecord> last_changed;
};

absl::StatusOr<News> FetchNews(gramps::Tree& tree, const TreeFacts& facts, const HistoryMark& mark,
                               const Deadline& deadline) {
  ASSIGN_OR_RETURN(const int64_t count, gramps::CountHistory(tree, {}, deadline));
  ASSIGN_OR_RETURN(const bool has_mark, HasMark(tree, mark, deadline));
  if (!has_mark) return absl::DataLossError("Gramps' history is not the one that it followed.");
  HistoryPosition position{mark.count};
  ASSIGN_OR_RETURN(const std::optional<std::set<model::RecordKey>> touched,
                   ReadHistory(tree, position, count, deadline));
  if (!touched) return absl::DataLossError("The tree has changed wholesale since.");
  News news{position.count};
  ASSIGN_OR_RETURN(news.edits, FetchEdits(tree, *touched, deadline));
  std::map<model::RecordType, size_t> compared;
  for (const auto& [type, all] : facts.counts) compared[type] = std::min(all, kNewestCompared);
  for (const model::RecordKey& key : *touched) ++compared[key.type];
  ASSIGN_OR_RETURN(news.last_changed, FetchLastChanged(tree, compared, deadline));
  return news;
}

int64_t ChangeTimeOf(const SharedRecord& record) {
  return record->fields()[field::kChange].integer();
}

// A record that was put back from a backup has its old time again, and so leaves Gramps' newest.
bool HasNoOtherAsNew(const Snapshot& snapshot, model::RecordType type,
                     const std::vector<SharedRecord>& last_changed) {
  std::vector<int64_t> times;
  for (const SharedRecord& record : last_changed) {
    if (record->type() == type) times.push_back(ChangeTimeOf(record));
  }
  if (times.empty()) return true;
  const auto is_new = [since = std::ranges::min(times)](int64_t time) { return time > since; };
  return std::ranges::count_if(snapshot.All(type).items(), is_new, ChangeTimeOf) ==
         std::ranges::count_if(times, is_new);
}

bool Agrees(const Snapshot& snapshot, const TreeFacts& facts, const News& news) {
  const auto has_no_more = [&](const auto& count) {
    return snapshot.All(count.first).size() == count.second &&
           HasNoOtherAsNew(snapshot, count.first, news.last_changed);
  };
  const auto holds = [&](const SharedRecord& record) {
    const SharedRecord& own = snapshot.Find(record->type(), record->handle());
    return own && *own == *record;
  };
  return std::ranges::all_of(facts.counts, has_no_more) &&
         std::ranges::all_of(news.last_changed, holds);
}

}  // namespace

absl::StatusOr<LoadedSnapshot> RestoreSnapshot(gramps::Tree& tree, const TreeFacts& facts,
                                               const ReplicaFile& file, const ClaimMemory& claim,
                                               const Deadline& deadline) {
  ReplicaFile::Header header;
  std::future<absl::StatusOr<News>> coming;  // Gramps works while the indexes are made.
  ASSIGN_OR_RETURN(std::vector<SharedRecord> records,
                   file.Read(facts.origin, [&](const ReplicaFile::Header& read) -> absl::Status {
                     header = read;
                     RETURN_IF_ERROR(claim(header.bytes, 0));
                     coming = std::async(std::launch::async, [&] {
                       return FetchNews(tree, facts, header.mark, deadline);
                     });
                     return absl::OkStatus();
                   }));
  auto snapshot = std::make_shared<const Snapshot>(std::move(records), facts.dialect);
  ASSIGN_OR_RETURN(const News news, coming.get());
  if (!news.edits.empty()) snapshot = std::make_shared<const Snapshot>(*snapshot, news.edits);
  if (!Agrees(*snapshot, facts, news))
    return absl::DataLossError("The tree has changed without a trace in its history.");
  return LoadedSnapshot{std::move(snapshot), news.history_count, header.load_time,
                        news.history_count == header.mark.count};
}

}  // namespace gramps_mcp::tree_service
