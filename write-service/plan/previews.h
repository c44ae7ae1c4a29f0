// What the user is shown of a plan.
#pragma once

#include <string>
#include <vector>

#include "write-service/plan/draft.h"
#include "write-service/plan/operations.h"

namespace gramps_mcp {

// What planning found out about one operation.
struct Planned {
  RecordKey target;
  RecordKey duplicate;
  Change own;                             // What the operation itself says about its target.
  Changes effects;                        // Everything that changes because of it.
  std::map<RecordKey, RecordKey> merges;  // Each duplicate, and what it is merged into.
  std::vector<std::string> warnings;
  std::vector<std::string> dropped_strays;
};

std::vector<v1::Preview> MakePreviews(Draft& draft, const ChangeSet& set,
                                      const std::vector<Planned>& planned);

// For a draft that holds nothing but the reversal.
v1::Preview MakeUndoPreview(Draft& draft, const v1::Journal& undone);

// The question for the user, readable as plain text and as Markdown. No text from the tree or from
// the model can start a line or become markup in it.
std::string Summary(const v1::Plan& plan, std::string_view tree_name);

}  // namespace gramps_mcp
