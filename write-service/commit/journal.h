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

store::Collection OpenJournals();  // By Gramps' own id for the tree.

// Holds the change id of a set that an unasked caller sent lately.
store::StoreKey RepeatKey(std::string_view tree, std::string name);

// NOT_FOUND if there is none.
absl::StatusOr<v1::Journal> LoadJournal(store::Store& store, std::string_view tree,
                                        std::string change_id);
absl::StatusOr<v1::OpenJournal> LoadOpenJournal(store::Store& store, std::string gramps_tree);

// The attempts whose effect is in the tree, oldest first.
std::vector<const v1::Attempt*> StandingAttempts(const v1::Journal& journal);

// Their joint effect.
Changes StandingChanges(const v1::Journal& journal);

// How many of the plan's steps Gramps carried out, whether or not they were reversed since.
int StepsLanded(const v1::Journal& journal);

// Whether the last request's fate is unknown.
bool IsInDoubt(const v1::Journal& journal);

}  // namespace gramps_mcp::write_service
