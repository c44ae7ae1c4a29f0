#include "tree-service/toolsets/library/cache_database.h"

#include <sqlite3.h>
#include <unistd.h>

namespace gramps_mcp::tree_service::library {
namespace {

absl::Status CacheFailure(const SQLite::Exception& failure) {
  const int code = failure.getErrorCode();
  const std::string message =
      absl::StrCat("The server's own index of documents failed: ", failure.what(), ".");
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) return absl::DataLossError(message);
  return code == SQLITE_FULL ? absl::ResourceExhaustedError(message)
                             : absl::UnavailableError(message);
}

}  // namespace

absl::StatusOr<std::unique_ptr<store::Database>> OpenCacheDatabase(
    const std::filesystem::path& file) {
  try {
    auto database = std::make_unique<store::Database>(file, CacheFailure);
    // With pages of 4 KB, these are 128 MB and 4 GB.
    database->connection().exec(file == ":memory:" ? "PRAGMA max_page_count = 32768"
                                                   : "PRAGMA max_page_count = 1048576");
    return database;
  } catch (const SQLite::Exception& failure) {
    return CacheFailure(failure);
  }
}

absl::StatusOr<std::unique_ptr<store::Database>> OpenTemporaryDatabase() {
  std::error_code error;
  const bool has_disk = access(std::filesystem::temp_directory_path(error).c_str(), W_OK) == 0;
  return OpenCacheDatabase(has_disk ? "" : ":memory:");
}

}  // namespace gramps_mcp::tree_service::library
