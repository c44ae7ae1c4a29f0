#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <variant>

#include "common/base/status.h"

struct sqlite3;
struct sqlite3_stmt;

namespace gramps_mcp::tree_service::library {

// A SQLite database of what can be made again. For one thread at a time. A damaged one fails with
// DATA_LOSS, and a full one with RESOURCE_EXHAUSTED.
class Database {
 public:
  using Value = std::variant<std::string_view, int64_t>;

  // Valid while it is being visited.
  class Row {
   public:
    explicit Row(sqlite3_stmt* statement) : statement_(statement) {}

    int64_t integer(int column) const;
    double real(int column) const;
    std::string_view text(int column) const;

   private:
    sqlite3_stmt* statement_;
  };

  static absl::StatusOr<std::unique_ptr<Database>> Open(const std::filesystem::path& file);

  // One that ends with this object: in a nameless file, or where none can be written, in memory.
  static absl::StatusOr<std::unique_ptr<Database>> OpenTemporary();

  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  sqlite3* handle() const { return handle_; }

  // Runs one statement, which must be a literal.
  absl::Status Run(const char* sql, std::initializer_list<Value> values = {},
                   const std::function<void(const Row&)>& visit = nullptr);

  // Keeps all that `work` did, or if it fails, nothing.
  absl::Status InTransaction(const std::function<absl::Status()>& work);

 private:
  Database() = default;

  absl::Status Failure() const;

  sqlite3* handle_ = nullptr;
  std::map<const char*, sqlite3_stmt*> statements_;
};

}  // namespace gramps_mcp::tree_service::library
