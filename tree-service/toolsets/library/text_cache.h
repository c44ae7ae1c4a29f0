#pragma once

#include <optional>

#include "common/base/clock.h"
#include "common/base/mutex.h"
#include "tree-service/toolsets/library/cache_database.h"
#include "tree-service/toolsets/library/document.h"

namespace gramps_mcp::tree_service::library {

// Pages count from 1, and `last` is included. The default range is empty.
struct PageRange {
  int first = 1;
  int last = 0;
};

// Keeps documents until they have gone unused for months, in a file that processes may share and
// anyone may delete. If the file fails, a temporary one takes its place. Safe for concurrent use.
class TextCache {
 public:
  // `directory` may be empty. Nothing is opened before it is needed. `clock` must outlive this
  // object.
  TextCache(std::filesystem::path directory, Clock& clock)
      : clock_(clock), directory_(std::move(directory)) {}

  absl::StatusOr<std::optional<Document>> Get(const std::string& key, PageRange range);
  absl::Status Put(const std::string& key, const Document& document);

 private:
  using Work = std::function<absl::Status(store::Database&)>;

  int64_t DayNumber() const;
  absl::Status Use(const Work& work);
  absl::Status OpenAndUse(const Work& work) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  Clock& clock_;
  Mutex mutex_;
  std::filesystem::path directory_ ABSL_GUARDED_BY(mutex_);  // Empty once it has failed.
  std::unique_ptr<store::Database> database_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace gramps_mcp::tree_service::library
