#pragma once

#include <memory>

#include "common/gramps/tree.h"
#include "write-service/plan/record_source.h"

namespace gramps_mcp::write_service {

// Reads `tree`, which must outlive the result, through Gramps Web API until `deadline`.
absl::StatusOr<std::unique_ptr<RecordSource>> OpenGrampsSource(gramps::Tree& tree,
                                                               const Deadline& deadline);

}  // namespace gramps_mcp::write_service
