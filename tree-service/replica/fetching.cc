#include "tree-service/replica/fetching.h"

#include "common/base/parallel.h"
#include "common/gramps/query.h"

namespace gramps_mcp::tree_service {
namespace {

constexpr size_t kRecordsPerPage = 1000;
constexpr size_t kRequestsAtOnce = 2;  // Gramps Web has at least as many workers, as a rule.

// Few records take less. It tells a tree that cannot fit before others are dropped for it.
constexpr size_t kLeastBytesPerRecord = 300;

class RecordSource {
 public:
  static absl::StatusOr<RecordSource> Open(gramps::Tree& tree, const Deadline& deadline) {
    ASSIGN_OR_RETURN(const model::TypeNames* types, tree.BuiltInTypes(deadline));
    ASSIGN_OR_RETURN(const gramps::ApiDocument* document, tree.backend().Document(deadline));
    return RecordSource{tree, *types, *document, deadline};
  }

  absl::StatusOr<std::vector<SharedRecord>> Named(model::RecordType type,
                                                  const std::vector<std::string>& handles) const {
    ASSIGN_OR_RETURN(
        std::vector<Json> items,
        gramps::QueryRecords(tree, type, document.fields.Of(type), {"handle"}, handles, deadline));
    return Made(type, std::move(items));
  }

  // Passes each page to `take`. Gramps pages without regard to case, so SQLite reads the whole
  // table for each page. Listing handles reads only their index, and so does finding records by
  // them.
  absl::Status All(model::RecordType type, size_t count,
                   const std::function<absl::Status(std::vector<SharedRecord>)>& take) const {
    if (count <= kRecordsPerPage) {
      return Pages(type, document.fields.Of(type),
                   [&](std::vector<Json> items) { return take(Made(type, std::move(items))); });
    }
    return Pages(type, {field::kHandle}, [&](const std::vector<Json>& items) -> absl::Status {
      std::vector<std::string> handles;
      handles.reserve(items.size());
      for (const Json& item : items) handles.push_back(json::Text(json::At(item, field::kHandle)));
      ASSIGN_OR_RETURN(std::vector<SharedRecord> records, Named(type, handles));
      return take(std::move(records));
    });
  }

  absl::StatusOr<std::vector<SharedRecord>> LastChanged(model::RecordType type,
                                                        size_t count) const {
    const Json query = {
        {"select", document.fields.Of(type)},
        {"order_by", Json::array({{{"column", field::kChange}, {"direction", "desc"}}})},
        {"limit", std::min(count, kRecordsPerPage)}};
    ASSIGN_OR_RETURN(gramps::QueryPage page, gramps::RunQuery(tree, type, query, deadline));
    return Made(type, std::move(page.items));
  }

  absl::Status Pages(model::RecordType type, const std::vector<std::string>& fields,
                     const std::function<absl::Status(std::vector<Json>)>& take) const {
    Json query = {{"select", fields},
                  {"order_by", Json::array({{{"column", "handle"}}})},
                  {"limit", kRecordsPerPage}};
    while (true) {
      absl::StatusOr<gramps::QueryPage> page = gramps::RunQuery(tree, type, query, deadline);
      if (absl::IsResourceExhausted(page.status()) && query["limit"] > 1) {
        query["limit"] = (json::Integer(query["limit"]) + 3) / 4;
        continue;
      }
      RETURN_IF_ERROR(page.status());
      if (page->items.empty()) return absl::OkStatus();
      // Gramps' own cursor fails once its record is deleted.
      const Json after = Json::array({{{"column", "handle"},
                                       {"op", "gt"},
                                       {"value", json::At(page->items.back(), "handle")}}});
      if (after == json::At(query, "where"))
        return absl::UnavailableError("Gramps repeats a page.");
      query["where"] = after;
      RETURN_IF_ERROR(take(std::move(page->items)));
      if (page->last) return absl::OkStatus();
    }
  }

  std::vector<SharedRecord> Made(model::RecordType type, std::vector<Json> items) const {
    std::vector<SharedRecord> records;
    records.reserve(items.size());
    for (Json& item : items) {
      records.push_back(std::make_shared<const Record>(type, std::move(item), types));
    }
    return records;
  }

  gramps::Tree& tree;
  const model::TypeNames& types;
  const gramps::ApiDocument& document;
  const Deadline& deadline;
};

// Returns the first failure, after which no further type is begun.
absl::Status ForEachType(size_t at_once,
                         const std::function<absl::Status(model::RecordType)>& work) {
  Mutex mutex;
  absl::Status failure;
  InParallel(
      model::kRecordTypes,
      [&](const model::RecordTypeNames& names) {
        if (const MutexLock lock(mutex); !failure.ok()) return;
        const absl::Status status = work(names.type);
        const MutexLock lock(mutex);
        failure.Update(status);
      },
      at_once);
  return failure;
}

}  // namespace

absl::StatusOr<TreeFacts> FetchFacts(gramps::Tree& tree, const Deadline& deadline) {
  ASSIGN_OR_RETURN(const gramps::Account account, tree.LogIn(deadline));
  ASSIGN_OR_RETURN(const gramps::ApiDocument* document, tree.backend().Document(deadline));
  ASSIGN_OR_RETURN(const Json about, gramps::FetchJson(tree, {.path = "/metadata/"}, deadline));
  const std::string& language = json::Text(json::At(about, "locale", "lang"));
  TreeFacts facts{
      .dialect = {.collation = Collation(language, json::At(about, "database", "type") == "sqlite"),
                  .english = json::At(about, "locale", "language") == "en",
                  .orders_all_kinships = document->version >= gramps::ApiVersion{3, 24}},
      .origin = Dump(
          Json::array({tree.config().url, account.gramps_tree, account.user_name,
                       account.permissions, json::At(about, "database"), json::At(about, "locale"),
                       json::At(about, "gramps"), json::At(about, "gramps_webapi")}))};
  for (const model::RecordTypeNames& names : model::kRecordTypes)
    facts.counts[names.type] = json::Integer(json::At(about, "object_counts", names.plural));
  return facts;
}

absl::StatusOr<std::shared_ptr<const Snapshot>> FetchSnapshot(gramps::Tree& tree,
                                                              const TreeFacts& facts,
                                                              const Snapshot* earlier,
                                                              const ClaimMemory& claim,
                                                              const Deadline& deadline) {
  ASSIGN_OR_RETURN(const RecordSource source, RecordSource::Open(tree, deadline));
  size_t expected = 0;
  for (const auto& [type, count] : facts.counts) expected += count;
  const size_t at_least = earlier == nullptr ? kLeastBytesPerRecord * expected : 0;
  RETURN_IF_ERROR(claim(at_least, 0));

  Mutex mutex;
  std::vector<SharedRecord> records;
  size_t bytes = 0;
  const auto take = [&](std::vector<SharedRecord> page) {
    const MutexLock lock(mutex);
    for (SharedRecord& record : page) {
      const SharedRecord old = earlier ? earlier->Find(record->type(), record->handle()) : nullptr;
      if (old && *old == *record) {
        record = old;
      } else {
        bytes += record->Bytes();
      }
      records.push_back(std::move(record));
    }
    return claim(std::max(bytes, at_least),
                 static_cast<double>(records.size()) /
                     static_cast<double>(std::max(expected, records.size()) + 1));
  };
  // Nobody waits for a rescan, so it leaves a worker free.
  RETURN_IF_ERROR(ForEachType(
      earlier == nullptr ? kRequestsAtOnce : 1,
      [&](model::RecordType type) { return source.All(type, facts.counts.at(type), take); }));
  return std::make_shared<const Snapshot>(std::move(records), facts.dialect);
}

absl::StatusOr<std::vector<SharedRecord>> FetchLastChanged(
    gramps::Tree& tree, const std::map<model::RecordType, size_t>& counts,
    const Deadline& deadline) {
  ASSIGN_OR_RETURN(const RecordSource source, RecordSource::Open(tree, deadline));
  Mutex mutex;
  std::vector<SharedRecord> records;
  RETURN_IF_ERROR(ForEachType(kRequestsAtOnce, [&](model::RecordType type) -> absl::Status {
    if (counts.at(type) == 0) return absl::OkStatus();
    ASSIGN_OR_RETURN(const std::vector<SharedRecord> some,
                     source.LastChanged(type, counts.at(type)));
    const MutexLock lock(mutex);
    records.insert(records.end(), some.begin(), some.end());
    return absl::OkStatus();
  }));
  return records;
}

absl::StatusOr<Snapshot::Edits> FetchEdits(gramps::Tree& tree,
                                           const std::set<model::RecordKey>& keys,
                                           const Deadline& deadline) {
  ASSIGN_OR_RETURN(const RecordSource source, RecordSource::Open(tree, deadline));
  Snapshot::Edits edits;
  std::map<model::RecordType, std::vector<std::string>> handles;
  for (const model::RecordKey& key : keys) {
    edits[key] = nullptr;
    handles[key.type].push_back(key.handle);
  }
  for (const auto& [type, some] : handles) {
    ASSIGN_OR_RETURN(const std::vector<SharedRecord> records, source.Named(type, some));
    for (const SharedRecord& record : records)
      edits[{type, std::string(record->handle())}] = record;
  }
  return edits;
}

}  // namespace gramps_mcp::tree_service
