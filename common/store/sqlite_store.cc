#include "common/store/sqlite_store.h"

#include <sqlite3.h>

#include <map>
#include <variant>

#include "absl/cleanup/cleanup.h"
#include "absl/time/clock.h"
#include "common/base/mutex.h"

namespace gramps_mcp::store {
namespace {

constexpr absl::Duration kBusyTimeout = absl::Seconds(5);

// With `synchronous = FULL` a commit is on disk when it returns.
constexpr const char* kSchema = R"(
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = FULL;
  CREATE TABLE IF NOT EXISTS entries (
    collection BLOB NOT NULL, name BLOB NOT NULL, expires_ms INTEGER NOT NULL, value BLOB NOT NULL,
    PRIMARY KEY (collection, name));
  CREATE INDEX IF NOT EXISTS entries_by_expiry ON entries (expires_ms);
)";

using Database = std::unique_ptr<sqlite3, decltype(&sqlite3_close)>;
using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

class SqliteStore final : public Store {
 public:
  SqliteStore(Database database, absl::Clock& clock)
      : clock_(clock), database_(std::move(database)) {}

  absl::StatusOr<std::optional<std::string>> Get(const StoreKey& key) override {
    const MutexLock lock(mutex_);
    return Read(key);
  }

  absl::StatusOr<std::vector<Entry>> List(const Collection& collection, std::string_view after,
                                          int limit) override {
    const MutexLock lock(mutex_);
    return Run(
        "SELECT name, value FROM entries WHERE collection = ? AND name > ? AND expires_ms > ? "
        "ORDER BY name LIMIT ?",
        {collection.id(), after, InMs(), limit});
  }

  absl::Status Apply(const Batch& batch) override {
    const MutexLock lock(mutex_);
    RETURN_IF_ERROR(Run("BEGIN IMMEDIATE").status());
    absl::Status status = CheckAndWrite(batch);
    if (status.ok()) status = Run("COMMIT").status();
    if (!status.ok()) Run("ROLLBACK").IgnoreError();
    return status;
  }

  absl::StatusOr<std::vector<std::string>> Risks() override { return std::vector<std::string>(); }

 private:
  using Parameter = std::variant<std::string_view, int64_t>;

  int64_t InMs(absl::Duration from_now = absl::ZeroDuration()) {
    return absl::ToUnixMillis(clock_.TimeNow() + from_now);
  }

  absl::StatusOr<std::optional<std::string>> Read(const StoreKey& key)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    ASSIGN_OR_RETURN(
        std::vector<Entry> rows,
        Run("SELECT name, value FROM entries WHERE collection = ? AND name = ? AND expires_ms > ?",
            {key.collection.id(), key.name, InMs()}));
    if (rows.empty()) return std::nullopt;
    return std::move(rows.front().value);
  }

  absl::Status CheckAndWrite(const Batch& batch) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    for (const Batch::Check& check : batch.checks) {
      ASSIGN_OR_RETURN(const std::optional<std::string> value, Read(check.key));
      if (value != check.value) return absl::AbortedError("A stored value has changed.");
    }
    for (const auto& [key, value, lifetime] : batch.writes) {
      RETURN_IF_ERROR((value ? Run("REPLACE INTO entries VALUES (?, ?, ?, ?)",
                                   {key.collection.id(), key.name, InMs(lifetime), *value})
                             : Run("DELETE FROM entries WHERE collection = ? AND name = ?",
                                   {key.collection.id(), key.name}))
                          .status());
    }
    return Run("DELETE FROM entries WHERE expires_ms <= ?", {InMs()}).status();
  }

  // Runs one statement, and returns the first two columns of its rows.
  absl::StatusOr<std::vector<Entry>> Run(const char* sql,
                                         std::initializer_list<Parameter> parameters = {})
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (sqlite3_stmt* prepared = nullptr; !statements_.contains(sql)) {
      if (sqlite3_prepare_v2(database_.get(), sql, -1, &prepared, nullptr) != SQLITE_OK) {
        return Failure();
      }
      statements_.try_emplace(sql, prepared, sqlite3_finalize);
    }
    sqlite3_stmt* raw = statements_.at(sql).get();
    const absl::Cleanup reset = [raw] { sqlite3_reset(raw); };
    for (int index = 1; const Parameter& parameter : parameters) {
      if (const auto* bytes = std::get_if<std::string_view>(&parameter)) {
        // A null pointer would bind NULL.
        sqlite3_bind_blob64(raw, index++, bytes->empty() ? "" : bytes->data(), bytes->size(),
                            SQLITE_STATIC);
      } else {
        sqlite3_bind_int64(raw, index++, std::get<int64_t>(parameter));
      }
    }
    const auto column = [raw](int i) {
      const auto* bytes = static_cast<const char*>(sqlite3_column_blob(raw, i));
      return std::string(bytes, bytes + sqlite3_column_bytes(raw, i));
    };
    std::vector<Entry> rows;
    int code = SQLITE_OK;
    while ((code = sqlite3_step(raw)) == SQLITE_ROW) rows.push_back({column(0), column(1)});
    if (code != SQLITE_DONE) return Failure();
    return rows;
  }

  absl::Status Failure() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return absl::UnavailableError(
        absl::StrCat("The server's own store failed: ", sqlite3_errmsg(database_.get()), "."));
  }

  absl::Clock& clock_;
  Mutex mutex_;
  Database database_ ABSL_GUARDED_BY(mutex_);
  std::map<const char*, Statement> statements_ ABSL_GUARDED_BY(mutex_);  // By their SQL literal.
};

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> OpenSqliteStore(const std::filesystem::path& file,
                                                       absl::Clock& clock) {
  sqlite3* raw = nullptr;
  int code = sqlite3_open(file.c_str(), &raw);
  Database database(raw, sqlite3_close);
  if (code == SQLITE_OK) {
    sqlite3_busy_timeout(raw, static_cast<int>(absl::ToInt64Milliseconds(kBusyTimeout)));
    // Processes that start together collide on the switch to WAL, which ignores the busy timeout.
    const absl::Time give_up = absl::Now() + kBusyTimeout;
    while ((code = sqlite3_exec(raw, kSchema, nullptr, nullptr, nullptr)) == SQLITE_BUSY &&
           absl::Now() < give_up) {
      absl::SleepFor(absl::Milliseconds(20));
    }
  }
  if (code != SQLITE_OK) {
    return absl::FailedPreconditionError(
        absl::StrCat("Cannot open ", file.string(), ": ", sqlite3_errmsg(raw), "."));
  }
  return std::make_unique<SqliteStore>(std::move(database), clock);
}

}  // namespace gramps_mcp::store
