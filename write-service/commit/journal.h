// Where journals are stored, and what can be read from one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/store/write_keys.h"
#include "write-service/plan/changes.h"

namespace gramps_mcp::write_service {

inline constexpr absl::Duration kUndoPeriod = absl::Hours(24 * 90);
inline constexpr absl::Duration kAuditPeriod = absl::Hours(24 * 366);

std::string NewChangeId(absl::Time now);

// A `v1::OpenJournal` for each tree that has an unsettled set, under Gramps' own id for the tree.
store::Collection OpenJournals();

// Holds the change id of a set that was lately written without confirmation, so that a repeat of
// the call gets the first result.
store::StoreKey RepeatKey(std::string_view tree, std::string name);

// NOT_FOUND if there is none.
absl::StatusOr<v1::Journal> LoadJournal(store::Store& store, std::string_view tree,
                                        std::string change_id);
absl::StatusOr<v1::OpenJournal> LoadOpenJournal(store::Store& store, std::string gramps_tree);

// The attempts whose effect is in the tree, oldest first.
std::vector<const v1::Attempt*> AttemptsInEffect(const v1::Journal& journal);

// The joint changes of those attempts.
Changes ChangesInEffect(const v1::Journal& journal);

// How many of the plan's steps Gramps carried out, whether or not they were reversed since.
int StepsWritten(const v1::Journal& journal);

// Whether it is unknown if Gramps carried out the last request.
bool IsInDoubt(const v1::Journal& journal);

}  // namespace gramps_mcp::write_service
