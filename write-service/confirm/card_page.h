// The card as the host gets it: a fixed page, and the data that it shows.
#pragma once

#include <functional>
#include <string>

#include "absl/time/time.h"
#include "gramps_mcp/v1/changes.pb.h"
#include "write-service/plan/operations.h"

namespace gramps_mcp::write_service {

// Holds a hash of the page, since hosts cache it.
const std::string& CardUri();

std::string CardPage(std::string_view key);

// The `changes` and `families` of the card for a set and its plan; card/types.d.ts describes them.
// To learn where in its words each editable text appears, it has `replan` plan the set once more,
// with marks in place of those texts.
absl::StatusOr<Json> DrawCard(const ChangeSet& set, const v1::Plan& plan,
                              const std::function<absl::StatusOr<v1::Plan>(ChangeSet)>& replan);

}  // namespace gramps_mcp::write_service
