#pragma once

#include <SQLiteCpp/Database.h>

#include <filesystem>
#include <functional>
#include <map>
#include <variant>

#include "common/base/status.h"

namespace gramps_mcp::store {

// A SQLiteCpp connection that prepares each statement once and fails with a status instead of an
// exception. For one thread at a time.
class Database {
 public:
  struct Blob {
    std::string_view bytes;
  };
  using Value = std::variant<std::string, Blob, int64_t>;
  using Row = SQLite::Statement;

  // Puts a failure into its owner's words.
  using ToStatus = absl::Status (*)(const SQLite::Exception&);

  static constexpr int kBusyTimeoutMs = 5000;

  // Opens or creates `file`. Throws `SQLite::Exception` if it cannot.
  Database(const std::filesystem::path& file, ToStatus to_status)
      : connection_(file, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, kBusyTimeoutMs),
        to_status_(to_status) {}

  SQLite::Database& connection() { return connection_; }

  // Runs one statement. `sql` must be a literal, because its address is the key of the cache.
  absl::Status Run(const char* sql, std::initializer_list<Value> values = {},
                   const std::function<void(const Row&)>& visit = nullptr);

  // Keeps all that `work` did, or if it fails, nothing.
  absl::Status InTransaction(const std::function<absl::Status()>& work);

 private:
  SQLite::Database connection_;
  ToStatus to_status_;
  std::map<const char*, SQLite::Statement> statements_;
};

}  // namespace gramps_mcp::store
