// Notebooks as a file of JSON lines: a header, then each tree's name and its items, then a count.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "common/base/clock.h"
#include "common/store/store.h"

namespace gramps_mcp::tree_service {

// Writes a consistent copy of each notebook. Returns the number of items.
absl::StatusOr<int64_t> ExportNotebooks(store::Store& store, Clock& clock,
                                        const std::vector<std::string>& trees, std::ostream& out);

// Reads and checks the whole file before it writes. It never replaces or mixes: a tree's notebook
// must hold nothing that the file lacks, so an import that was cut short can be run again. Returns
// the number of items in the file.
absl::StatusOr<int64_t> ImportNotebooks(store::Store& store, Clock& clock,
                                        const std::vector<std::string>& trees, std::istream& in);

}  // namespace gramps_mcp::tree_service
