#pragma once

#include <string>

#include "gramps_mcp/v1/changes.pb.h"
#include "write-service/plan/draft.h"
#include "write-service/plan/operations.h"
#include "write-service/plan/placeholders.h"
#include "write-service/plan/resolver.h"

namespace gramps_mcp::write_service {

struct PlanOptions {
  std::string seed;             // Decides the handles of new records.
  VisibilityLookup visibility;  // Set if living people are hidden from the caller.
  // Set for a plan that is only drawn as a card. Its previews then hold a placeholder for each
  // mention of a new record, and it sketches its families.
  const Placeholders* placeholders = nullptr;
  PlaceLookup places_named;
};

// Works out exactly what a set would write to the tree as it now is, and writes nothing. The same
// set, seed and tree give the same plan. INVALID_ARGUMENT says why a set cannot be done; any other
// failure is that of `source` or of the visibility lookup.
absl::StatusOr<v1::Plan> MakePlan(RecordSource& source, const ChangeSet& set,
                                  const PlanOptions& options);

// The same for an undo. `written` is what the journal's set left in the tree.
absl::StatusOr<v1::Plan> MakeUndoPlan(RecordSource& source, const v1::Journal& undone,
                                      const Changes& written, const PlanOptions& options);

// Equal for two plans only if they would write the same, for the same reasons.
std::string DigestOf(const v1::Plan& plan);

}  // namespace gramps_mcp::write_service
