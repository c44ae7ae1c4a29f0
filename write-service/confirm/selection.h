// Which changes the user ticked on a card, and which texts they fixed.
#pragma once

#include <map>
#include <set>
#include <string>

#include "write-service/commit/outcome.h"
#include "write-service/plan/operations.h"

namespace gramps_mcp::write_service {

struct Selection {
  std::set<int> ticked;
  std::map<std::string, std::string> edits;  // By key.
  std::set<int> unticked;                    // Those that the card reported as not ticked.
};

// The form in which a selection is stored.
v1::CardChoices ChoicesOf(const Selection& selection);

// An editable text with its key: "ed0", "ed1" and so on through the whole set.
struct EditKey {
  std::string key;
  int operation;
  const v1::Editable& editable;
};
std::vector<EditKey> EditKeys(const Previews& previews);

// All that an operation needs, directly or not. Operations may need each other.
std::set<int> Prerequisites(const Previews& previews, int operation);

// Checks the `selection` and `edits` of `confirm_changes`, whatever the card may have checked.
absl::StatusOr<Selection> ReadSelection(const Json& ticks, const Json& edits,
                                        const Previews& previews);

// The ticked operations with the edits made, and with no reference left to what is not ticked.
ChangeSet ApplySelection(ChangeSet set, const Previews& previews, const Selection& selection);

// INVALID_ARGUMENT if `narrowed` edits or deletes a record and `shown` does not. For example,
// a delete also edits a family once the change that took the person out of it is left out.
absl::Status CheckCardShowedAllChanges(const v1::Plan& shown, const v1::Plan& narrowed);

}  // namespace gramps_mcp::write_service
