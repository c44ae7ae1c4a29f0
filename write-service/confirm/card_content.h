// What a review card shows.
#pragma once

#include <functional>

#include "write-service/plan/operations.h"
#include "write-service/plan/placeholders.h"

namespace gramps_mcp::write_service {

using Replan = std::function<absl::StatusOr<v1::Plan>(ChangeSet, const Placeholders&)>;

// The changes and families of the card for a set and its plan. `replan` plans the set once more,
// with placeholders.
absl::StatusOr<v1::Card> MakeCard(const ChangeSet& set, const v1::Plan& plan, const Replan& replan);

// The forms in which the card's page gets them, which card/types.d.ts describes.
Json CardAsJson(const v1::Card& card);
Json ChoicesAsJson(const v1::CardChoices& choices);

}  // namespace gramps_mcp::write_service
