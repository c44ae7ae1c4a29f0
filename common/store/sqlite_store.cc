#include "common/store/sqlite_store.h"

#include <sqlite3.h>

#include <deque>
#include <thread>

#include "absl/hash/hash.h"
#include "common/base/mutex.h"
#include "common/store/database.h"

namespace gramps_mcp::store {
namespace {

// With `synchronous = FULL` a commit is on disk when it returns.
constexpr const char* kSchema = R"(
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = FULL;
  CREATE TABLE IF NOT EXISTS entries (
    collection BLOB NOT NULL, name BLOB NOT NULL, expires_ms INTEGER NOT NULL, value BLOB NOT NULL,
    PRIMARY KEY (collection, name));
  CREATE INDEX IF NOT EXISTS entries_by_expiry ON entries (expires_ms);
)";

using Blob = Database::Blob;

absl::Status StoreFailure(const SQLite::Exception& failure) {
  const int code = failure.getErrorCode();
  const bool needs_operator =
      code == SQLITE_READONLY || code == SQLITE_FULL || code == SQLITE_CANTOPEN;
  return absl::UnavailableError(absl::StrCat(
      "The server's own store failed: ", failure.what(), ".",
      needs_operator ? " GRAMPS_MCP_DATA_DIR and its files must be writable, and have room." : ""));
}

// A commit holds its connection until the disk has it, so reads have connections of their own.
constexpr size_t kReadingConnections = 4;

struct Connection {
  explicit Connection(const std::filesystem::path& file) : database(file, StoreFailure) {}

  Mutex mutex;
  Database database;  // Guarded by `mutex`.
};

class SqliteStore final : public Store {
 public:
  // Throws `SQLite::Exception` if `file` cannot be opened as a Store.
  SqliteStore(const std::filesystem::path& file, Clock& clock) : clock_(clock), writer_(file) {
    SQLite::Database& connection = writer_.database.connection();
    // Processes that start together collide on the switch to WAL, which ignores the busy timeout.
    const absl::Time give_up = clock.TimeNow() + absl::Milliseconds(Database::kBusyTimeoutMs);
    int code = SQLITE_OK;
    while ((code = connection.tryExec(kSchema)) == SQLITE_BUSY && clock.TimeNow() < give_up)
      clock.Sleep(absl::Milliseconds(20));
    connection.check(code);
    while (file != ":memory:" && readers_.size() < kReadingConnections) readers_.emplace_back(file);
  }

  absl::StatusOr<std::optional<std::string>> Get(const StoreKey& key) override {
    Connection& reader = Reader();
    const MutexLock lock(reader.mutex);
    return Read(reader.database, key);
  }

  absl::StatusOr<std::vector<Entry>> List(const Collection& collection, std::string_view after,
                                          int limit) override {
    return Select(
        "SELECT name, value FROM entries WHERE collection = ? AND name > ? AND expires_ms > ? "
        "ORDER BY name LIMIT ?",
        collection, after, limit);
  }

  absl::StatusOr<std::vector<Entry>> ListBackwards(const Collection& collection,
                                                   std::string_view before, int limit) override {
    return Select(
        "SELECT name, value FROM entries WHERE collection = ? AND name < ? AND expires_ms > ? "
        "ORDER BY name DESC LIMIT ?",
        collection, before, limit);
  }

  absl::Status Apply(const Batch& batch) override {
    const MutexLock lock(writer_.mutex);
    return writer_.database.InTransaction([&] { return CheckAndWrite(writer_.database, batch); });
  }

  absl::StatusOr<std::vector<std::string>> Risks() override { return std::vector<std::string>(); }

 private:
  Connection& Reader() {
    return readers_.empty() ? writer_
                            : readers_[absl::HashOf(std::this_thread::get_id()) % readers_.size()];
  }

  int64_t InMs(absl::Duration from_now = absl::ZeroDuration()) {
    return absl::ToUnixMillis(clock_.TimeNow() + from_now);
  }

  absl::StatusOr<std::vector<Entry>> Select(const char* query, const Collection& collection,
                                            std::string_view bound, int limit) {
    Connection& reader = Reader();
    const MutexLock lock(reader.mutex);
    std::vector<Entry> entries;
    RETURN_IF_ERROR(reader.database.Run(
        query, {Blob{collection.id()}, Blob{bound}, InMs(), limit}, [&](const Database::Row& row) {
          entries.push_back({row.getColumn(0).getString(), row.getColumn(1).getString()});
        }));
    return entries;
  }

  absl::StatusOr<std::optional<std::string>> Read(Database& database, const StoreKey& key) {
    std::optional<std::string> value;
    RETURN_IF_ERROR(database.Run(
        "SELECT value FROM entries WHERE collection = ? AND name = ? AND expires_ms > ?",
        {Blob{key.collection.id()}, Blob{key.name}, InMs()},
        [&](const Database::Row& row) { value = row.getColumn(0).getString(); }));
    return value;
  }

  absl::Status CheckAndWrite(Database& database, const Batch& batch) {
    for (const Batch::Check& check : batch.checks) {
      ASSIGN_OR_RETURN(const std::optional<std::string> value, Read(database, check.key));
      if (value != check.value) return absl::AbortedError("A stored value has changed.");
    }
    for (const auto& [key, value, lifetime] : batch.writes) {
      RETURN_IF_ERROR(value ? database.Run("REPLACE INTO entries VALUES (?, ?, ?, ?)",
                                           {Blob{key.collection.id()}, Blob{key.name},
                                            InMs(lifetime), Blob{*value}})
                            : database.Run("DELETE FROM entries WHERE collection = ? AND name = ?",
                                           {Blob{key.collection.id()}, Blob{key.name}}));
    }
    return database.Run("DELETE FROM entries WHERE expires_ms <= ?", {InMs()});
  }

  Clock& clock_;
  Connection writer_;
  std::deque<Connection> readers_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> OpenSqliteStore(const std::filesystem::path& file,
                                                       Clock& clock) {
  try {
    return std::make_unique<SqliteStore>(file, clock);
  } catch (const SQLite::Exception& failure) {
    return absl::FailedPreconditionError(
        absl::StrCat("Cannot open ", file.string(), ": ", failure.what(), "."));
  }
}

}  // namespace gramps_mcp::store
