#pragma once

#include <string>

#include "gramps_mcp/v1/changes.pb.h"
#include "write-service/plan/draft.h"
#include "write-service/plan/operations.h"
#include "write-service/plan/resolver.h"

namespace gramps_mcp::write_service {

struct PlanOptions {
  std::string seed;                 // Decides the handles of new records.
  VisibilityLookup visibility;      // Set if living people are hidden from the caller.
  bool for_card = false;            // Adds what a card draws, and what tells whether it is stale.
  const v1::Plan* whole = nullptr;  // For a part of a card's set: the plan of all of it.
  PlaceLookup places_named;
  // The caller's waiting file of this id, or NOT_FOUND. Unset if uploads are turned off.
  std::function<absl::StatusOr<v1::Upload>(const std::string& id)> find_upload;
};

// Works out exactly what a set, with its rules expanded, would write to the tree as it now is, and
// writes nothing. The same set, seed and tree give the same plan. INVALID_ARGUMENT says why a set
// cannot be done; any other failure is that of `source` or of the visibility lookup.
absl::StatusOr<v1::Plan> MakePlan(RecordSource& source, const ChangeSet& set,
                                  const PlanOptions& options);

// The same for an undo. `written` is what each request of the journal's set left in the tree,
// oldest first.
absl::StatusOr<v1::Plan> MakeUndoPlan(RecordSource& source, const v1::Journal& undone,
                                      const std::vector<Changes>& written,
                                      const PlanOptions& options);

// Without what only a card needs of the plan as a whole.
v1::Plan WithoutCardParts(v1::Plan plan);

// Equal for two plans only if they would write the same, for the same reasons.
std::string DigestOf(v1::Plan plan);

// Whether `plan` writes what the proposal's did, having read the same. Its wording may differ, as
// it does after an upgrade.
bool IsAsProposed(v1::Plan plan, const v1::Proposal& proposal);

}  // namespace gramps_mcp::write_service
