// Asks a backend for the names of its types.
#pragma once

#include "common/gramps/api.h"
#include "common/model/type_names.h"

namespace gramps_mcp::gramps {

absl::StatusOr<model::TypeNames> FetchTypeNames(GrampsApi& api, const Deadline& deadline);

// The custom names of one class that a tree has used.
absl::StatusOr<std::vector<std::string>> FetchCustomTypeNames(GrampsApi& api,
                                                              std::string_view type_class,
                                                              const Deadline& deadline);

}  // namespace gramps_mcp::gramps
