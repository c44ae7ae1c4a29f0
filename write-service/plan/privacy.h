// Planning for a caller from whom the living are hidden. For any other caller, these functions
// accept everything and change nothing.
#pragma once

#include "write-service/plan/draft.h"
#include "write-service/plan/resolver.h"

namespace gramps_mcp::write_service {

// INVALID_ARGUMENT if an operation on `target` is about something that the caller cannot see.
absl::Status CheckOperationIsVisible(Draft& draft, Resolver& resolver, const Operation& operation,
                                     const model::RecordKey& target);

// INVALID_ARGUMENT if one of these changes, or of their consequences, is to a hidden record, or
// drops a hidden link.
absl::Status CheckNothingHiddenChanges(Draft& draft, const Changes& changes);

// `edited` was made from what the caller sees of `whole`. Puts back what they could not see.
Json WithHiddenParts(Draft& draft, model::RecordType type, const Json& whole, Json edited);

}  // namespace gramps_mcp::write_service
