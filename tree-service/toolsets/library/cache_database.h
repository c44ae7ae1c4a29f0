#pragma once

#include "common/store/database.h"

namespace gramps_mcp::tree_service::library {

// Opens a database that holds only what can be made again, and limits its size. A damaged one
// fails with DATA_LOSS, and a full one with RESOURCE_EXHAUSTED.
absl::StatusOr<std::unique_ptr<store::Database>> OpenCacheDatabase(
    const std::filesystem::path& file);

// The same in a nameless file that ends with it, or in memory where no file can be written.
absl::StatusOr<std::unique_ptr<store::Database>> OpenTemporaryDatabase();

}  // namespace gramps_mcp::tree_service::library
