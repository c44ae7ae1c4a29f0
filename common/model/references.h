// The links between records, in whichever field they are.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "common/base/json.h"
#include "common/model/record_type.h"

namespace gramps_mcp::model {

// Every record that `record` refers to in a field.
std::set<RecordKey> ReferencesOf(RecordType type, const Json& record);

// Every record that a note's text links to. Gramps counts these among backlinks, but copes when
// they lead nowhere.
std::set<RecordKey> TextLinksOf(const Json& note);

// Makes each reference and text link to `from` lead to the handle `to`. With an empty `to`, removes
// them, and with them the list entries that exist only to hold one.
void Repoint(RecordType type, Json& record, const RecordKey& from, const std::string& to);

// The handles in a list of handles, or of objects with a `ref`.
std::vector<std::string> HandlesIn(const Json& list);

// The father and the mother, where a family has them.
std::vector<std::string> ParentsIn(const Json& family);

}  // namespace gramps_mcp::model
