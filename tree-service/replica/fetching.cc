#include "tree-service/replica/fetching.h"

#include "common/gramps/query.h"

namespace gramps_mcp::tree_service {
namespace {

constexpr int kRecordsPerPage = 1000;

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

  // Passes each page to `take`.
  absl::Status Pages(model::RecordType type,
                     const std::function<absl::Status(std::vector<SharedRecord>)>& take) const {
    Json query = {{"select", document.fields.Of(type)},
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
      RETURN_IF_ERROR(take(Made(type, std::move(page->items))));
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

}  // namespace

absl::StatusOr<std::shared_ptr<const Snapshot>> FetchSnapshot(gramps::Tree& tree,
                                                              const Snapshot* earlier,
                                                              const ClaimMemory& claim,
                                                              const Deadline& deadline) {
  ASSIGN_OR_RETURN(const RecordSource source, RecordSource::Open(tree, deadline));
  ASSIGN_OR_RETURN(const Json about, gramps::FetchJson(tree, {.path = "/metadata/"}, deadline));
  size_t expected = 0;
  for (const auto& [plural, count] : json::Members(json::At(about, "object_counts")))
    expected += json::Integer(count);
  const size_t at_least = earlier == nullptr ? kLeastBytesPerRecord * expected : 0;
  RETURN_IF_ERROR(claim(at_least, 0));

  std::vector<SharedRecord> records;
  size_t bytes = 0;
  for (const model::RecordTypeNames& names : model::kRecordTypes) {
    RETURN_IF_ERROR(source.Pages(names.type, [&](std::vector<SharedRecord> page) {
      for (SharedRecord& record : page) {
        const SharedRecord old = earlier ? earlier->Find(names.type, record->handle()) : nullptr;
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
    }));
  }
  const std::string& language = json::Text(json::At(about, "locale", "lang"));
  auto snapshot = std::make_shared<const Snapshot>(
      std::move(records),
      Dialect{.collation = Collation(language, json::At(about, "database", "type") == "sqlite"),
              .english = json::At(about, "locale", "language") == "en",
              .orders_all_kinships = source.document.version >= gramps::ApiVersion{3, 24}});
  snapshot->MakeUsualOrders();
  return snapshot;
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
