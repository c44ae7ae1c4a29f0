// Gramps' own history in words, with each of our change sets as a single entry.
#pragma once

#include "common/gramps/tree.h"
#include "tree-service/privacy/view.h"

namespace gramps_mcp::tree_service::research {

// The newest `limit` entries before a time of Gramps', as {entries, next, total}. With a null
// `record` they are those of the whole tree.
absl::StatusOr<Json> ReadHistoryEntries(const View& view, const model::TypeNames& types,
                                        gramps::Tree& tree, store::Store& store,
                                        const Record* record, size_t limit,
                                        std::optional<double> before, const Deadline& deadline);

}  // namespace gramps_mcp::tree_service::research
