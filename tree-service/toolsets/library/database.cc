#include "tree-service/toolsets/library/database.h"

#include <sqlite3.h>
#include <unistd.h>

#include "absl/cleanup/cleanup.h"
#include "absl/memory/memory.h"

namespace gramps_mcp::tree_service::library {

int64_t Database::Row::integer(int column) const {
  return sqlite3_column_int64(statement_, column);
}

double Database::Row::real(int column) const { return sqlite3_column_double(statement_, column); }

std::string_view Database::Row::text(int column) const {
  const auto* start = reinterpret_cast<const char*>(sqlite3_column_text(statement_, column));
  return {start, static_cast<size_t>(sqlite3_column_bytes(statement_, column))};
}

absl::StatusOr<std::unique_ptr<Database>> Database::Open(const std::filesystem::path& file) {
  constexpr int kBusyTimeoutMs = 5000;
  auto database = absl::WrapUnique(new Database());
  if (sqlite3_open(file.c_str(), &database->handle_) != SQLITE_OK) return database->Failure();
  sqlite3_busy_timeout(database->handle_, kBusyTimeoutMs);
  // Pages have 4 KB.
  RETURN_IF_ERROR(database->Run(file == ":memory:" ? "PRAGMA max_page_count = 32768"
                                                   : "PRAGMA max_page_count = 1048576"));
  return database;
}

absl::StatusOr<std::unique_ptr<Database>> Database::OpenTemporary() {
  std::error_code error;
  const bool has_disk = access(std::filesystem::temp_directory_path(error).c_str(), W_OK) == 0;
  return Open(has_disk ? "" : ":memory:");
}

Database::~Database() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
  sqlite3_close(handle_);
}

absl::Status Database::Run(const char* sql, std::initializer_list<Value> values,
                           const std::function<void(const Row&)>& visit) {
  sqlite3_stmt*& statement = statements_[sql];
  if (statement == nullptr &&
      sqlite3_prepare_v2(handle_, sql, -1, &statement, nullptr) != SQLITE_OK)
    return Failure();
  const absl::Cleanup reset = [statement] { sqlite3_reset(statement); };
  for (int index = 1; const Value& value : values) {
    if (const auto* text = std::get_if<std::string_view>(&value)) {
      // A null pointer would bind NULL.
      sqlite3_bind_text64(statement, index++, text->empty() ? "" : text->data(), text->size(),
                          SQLITE_STATIC, SQLITE_UTF8);
    } else {
      sqlite3_bind_int64(statement, index++, std::get<int64_t>(value));
    }
  }
  int code = SQLITE_OK;
  while ((code = sqlite3_step(statement)) == SQLITE_ROW) {
    if (visit) visit(Row(statement));
  }
  return code == SQLITE_DONE ? absl::OkStatus() : Failure();
}

absl::Status Database::InTransaction(const std::function<absl::Status()>& work) {
  RETURN_IF_ERROR(Run("BEGIN IMMEDIATE"));
  absl::Status status = work();
  if (status.ok()) status = Run("COMMIT");
  if (!status.ok()) Run("ROLLBACK").IgnoreError();
  return status;
}

absl::Status Database::Failure() const {
  const int code = sqlite3_errcode(handle_);
  const std::string message =
      absl::StrCat("The server's own index of documents failed: ", sqlite3_errmsg(handle_), ".");
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) return absl::DataLossError(message);
  return code == SQLITE_FULL ? absl::ResourceExhaustedError(message)
                             : absl::UnavailableError(message);
}

}  // namespace gramps_mcp::tree_service::library
