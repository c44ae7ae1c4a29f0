#pragma once

#include <filesystem>
#include <memory>

#include "common/base/clock.h"
#include "common/store/store.h"

namespace gramps_mcp::store {

// Opens or creates the Store in `file`, which processes on one host may share. `clock` decides
// what has expired and must outlive the Store.
absl::StatusOr<std::unique_ptr<Store>> OpenSqliteStore(const std::filesystem::path& file,
                                                       Clock& clock);

}  // namespace gramps_mcp::store
