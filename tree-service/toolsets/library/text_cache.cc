#include "tree-service/toolsets/library/text_cache.h"

#include "common/base/log.h"

namespace gramps_mcp::tree_service::library {
namespace {

constexpr std::string_view kCacheFile = "library-1.sqlite";  // A new format takes a new number.
constexpr int64_t kDaysKeptUnused = 90;

absl::Status PrepareCache(store::Database& database, int64_t today) {
  for (const char* sql :
       {"PRAGMA foreign_keys = ON",
        "CREATE TABLE IF NOT EXISTS documents (key TEXT PRIMARY KEY, day_used, page_count, "
        "contents)",
        "CREATE TABLE IF NOT EXISTS pages (key TEXT REFERENCES documents ON DELETE CASCADE, "
        "page INTEGER, text, PRIMARY KEY (key, page))"}) {
    RETURN_IF_ERROR(database.Run(sql));
  }
  return database.Run("DELETE FROM documents WHERE day_used < ?", {today - kDaysKeptUnused});
}

}  // namespace

absl::StatusOr<std::optional<Document>> TextCache::Get(const std::string& key, PageRange range) {
  std::optional<Document> document;
  RETURN_IF_ERROR(Use([&](store::Database& database) -> absl::Status {
    document.reset();
    int64_t day_used = 0;
    RETURN_IF_ERROR(database.Run(
        "SELECT page_count, contents, day_used FROM documents WHERE key = ?", {key},
        [&](const store::Database::Row& row) {
          document = {row.getColumn(0).getInt(), ParseOrNull(row.getColumn(1).getString())};
          day_used = row.getColumn(2).getInt64();
        }));
    if (!document) return absl::OkStatus();
    if (day_used + kDaysKeptUnused / 3 < DayNumber()) {
      RETURN_IF_ERROR(
          database.Run("UPDATE documents SET day_used = ? WHERE key = ?", {DayNumber(), key}));
    }
    return database.Run(
        "SELECT text FROM pages WHERE key = ? AND page BETWEEN ? AND ? ORDER BY page",
        {key, range.first, range.last}, [&](const store::Database::Row& row) {
          document->pages.push_back(row.getColumn(0).getString());
        });
  }));
  return document;
}

absl::Status TextCache::Put(const std::string& key, const Document& document) {
  return Use([&](store::Database& database) {
    return database.InTransaction([&]() -> absl::Status {
      RETURN_IF_ERROR(database.Run("DELETE FROM documents WHERE key = ?", {key}));
      RETURN_IF_ERROR(
          database.Run("INSERT INTO documents VALUES (?, ?, ?, ?)",
                       {key, DayNumber(), document.page_count, Dump(document.contents)}));
      for (int page = 0; const std::string& text : document.pages) {
        ++page;
        RETURN_IF_ERROR(database.Run("INSERT INTO pages VALUES (?, ?, ?)", {key, page, text}));
      }
      return absl::OkStatus();
    });
  });
}

int64_t TextCache::DayNumber() const {
  return (clock_.TimeNow() - absl::UnixEpoch()) / absl::Hours(24);
}

absl::Status TextCache::Use(const Work& work) {
  const MutexLock lock(mutex_);
  absl::Status status = OpenAndUse(work);
  if (status.ok() || directory_.empty()) return status;
  const std::filesystem::path file = std::exchange(directory_, {}) / kCacheFile;
  Log(Level::kWarning, "The text of documents is kept only until the next start, since ",
      file.string(), " cannot be used. ", status.message());
  database_.reset();
  std::error_code ignored;
  if (absl::IsDataLoss(status)) std::filesystem::remove(file, ignored);
  return OpenAndUse(work);
}

absl::Status TextCache::OpenAndUse(const Work& work) {
  if (!database_) {
    std::error_code ignored;
    std::filesystem::create_directories(directory_, ignored);
    ASSIGN_OR_RETURN(
        std::unique_ptr<store::Database> opened,
        directory_.empty() ? OpenTemporaryDatabase() : OpenCacheDatabase(directory_ / kCacheFile));
    RETURN_IF_ERROR(PrepareCache(*opened, DayNumber()));
    database_ = std::move(opened);
  }
  return work(*database_);
}

}  // namespace gramps_mcp::tree_service::library
