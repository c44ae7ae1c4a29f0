#include "common/store/database.h"

#include "absl/cleanup/cleanup.h"

namespace gramps_mcp::store {

absl::Status Database::Run(const char* sql, std::initializer_list<Value> values,
                           const std::function<void(const Row&)>& visit) {
  try {
    SQLite::Statement& statement = statements_.try_emplace(sql, connection_, sql).first->second;
    const absl::Cleanup reset = [&statement] { statement.tryReset(); };
    for (int index = 1; const Value& value : values) {
      if (const auto* text = std::get_if<std::string>(&value)) {
        statement.bindNoCopy(index++, *text);
      } else if (const auto* blob = std::get_if<Blob>(&value)) {
        // A null pointer would bind NULL.
        statement.bindNoCopy(index++, blob->bytes.empty() ? "" : blob->bytes.data(),
                             static_cast<int>(blob->bytes.size()));
      } else {
        statement.bind(index++, std::get<int64_t>(value));
      }
    }
    while (statement.executeStep()) {
      if (visit) visit(statement);
    }
    return absl::OkStatus();
  } catch (const SQLite::Exception& failure) {
    return to_status_(failure);
  }
}

absl::Status Database::InTransaction(const std::function<absl::Status()>& work) {
  RETURN_IF_ERROR(Run("BEGIN IMMEDIATE"));
  absl::Status status = work();
  if (status.ok()) status = Run("COMMIT");
  if (!status.ok()) Run("ROLLBACK").IgnoreError();
  return status;
}

}  // namespace gramps_mcp::store
